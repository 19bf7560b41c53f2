package io.pgtrial.agent.provider;

import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.dataset.Datasets;
import io.pgtrial.agent.dataset.WorkingCopy;
import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.settings.SettingsPolicy;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Target;
import io.pgtrial.api.document.Spelling;
import io.pgtrial.api.plan.Variant;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.StartFailure;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tries a variant's settings on an empty cluster before any dataset is built. Only a real start
 * finds it all: {@code postgres -C} misses descriptor limits, huge pages and a kernel without
 * io_uring.
 */
public final class VariantCheck {
  private static final String IO_URING = "io_uring";
  private static final Pattern UNKNOWN_SETTING =
      Pattern.compile("unrecognized configuration parameter \"([^\"]+)\"");

  private final Datasets datasets;
  private final Collection<Installation> installationsOfRun;
  private final Set<String> allowedSettings;

  public VariantCheck(
      Datasets datasets, Collection<Installation> installationsOfRun, Set<String> allowedSettings) {
    this.allowedSettings = allowedSettings;
    this.datasets = datasets;
    this.installationsOfRun = installationsOfRun;
  }

  /** The values of {@code io_method} with which an installation starts on this host. */
  public static List<String> workingIoMethods(Datasets datasets, Installation installation)
      throws IOException, SQLException {
    if (!installation.settingNames().contains(Variant.IO_METHOD)) {
      return List.of("sync");
    }
    WorkingCopy empty = datasets.workingCopy(installation, true, DatasetUse.EMPTY);

    List<String> working = new ArrayList<>();
    for (String method : List.of("sync", "worker", IO_URING)) {
      if (whyNoStart(empty, Map.of(Variant.IO_METHOD, method)).isEmpty()) {
        working.add(method);
      }
    }
    return working;
  }

  /** Any objection of the server's that is not to io_uring is a {@link RunFailure}. */
  Provider.Check check(Variant variant, Installation installation)
      throws IOException, SQLException {
    WorkingCopy empty =
        datasets.workingCopy(installation, variant.dataChecksums(), DatasetUse.EMPTY);

    Map<String, String> settings = SettingsPolicy.ofServerItself(variant);
    try {
      ServerSettings known = settingsWith(empty, settings);
      List<String> ofExtensions = SettingsPolicy.ofExtensions(variant);
      if (ofExtensions.isEmpty()) {
        return new Provider.Check.Starts(known);
      }
      // The server accepts any name with a dot in it, in case a library defines it later.
      for (String name : ofExtensions) {
        if (known.get(name).isEmpty()) {
          throw unknownSetting(variant, installation, name, "no loaded library defines it");
        }
      }
      SettingsPolicy.checkExtensions(variant, known, allowedSettings);
      return new Provider.Check.Starts(settingsWith(empty, SettingsPolicy.forFile(variant)));
    } catch (SQLException e) {
      throw new RunFailure(
          "variant %s: %s starts but takes no connection: %s"
              .formatted(variant.name(), installation, e.getMessage()));
    } catch (StartFailure failure) {
      String words = failure.words();
      if (IO_URING.equals(settings.get(Variant.IO_METHOD))) {
        // Nothing is measured with this start. It only shows whether io_uring alone is at fault.
        settings.put(Variant.IO_METHOD, "sync");
        Optional<String> otherFault = whyNoStart(empty, settings);
        if (otherFault.isEmpty()) {
          return new Provider.Check.Unsupported(
              "%s from %s cannot use io_uring on this host: %s"
                  .formatted(installation, installation.source(), words));
        }
        words = otherFault.get();
      }
      Matcher unknown = UNKNOWN_SETTING.matcher(words);
      throw unknown.find()
          ? unknownSetting(variant, installation, unknown.group(1), words)
          : new RunFailure(
              "variant %s: %s does not start with its settings: %s"
                  .formatted(variant.name(), installation, words));
    }
  }

  private static ServerSettings settingsWith(WorkingCopy copy, Map<String, String> settings)
      throws IOException, SQLException {
    copy.restore();
    try (Target target = copy.start(settings)) {
      return ServerSettings.read(target.admin());
    }
  }

  private static Optional<String> whyNoStart(WorkingCopy copy, Map<String, String> settings)
      throws IOException {
    copy.restore();
    try (var _ = copy.start(settings)) {
      return Optional.empty();
    } catch (StartFailure failure) {
      return Optional.of(failure.words());
    }
  }

  private RunFailure unknownSetting(
      Variant variant, Installation installation, String name, String words) {
    String advice =
        installationsOfRun.stream()
            .filter(other -> other.settingNames().contains(name))
            .findFirst()
            .map(
                other ->
                    " %s has it: move it to the variants that run %s."
                        .formatted(other, other.version().major()))
            .or(
                () ->
                    Spelling.nearest(name, installation.settingNames())
                        .map(nearest -> " Did you mean \"" + nearest + "\"?"))
            .orElse("");
    return new RunFailure(
        "variant %s: %s has no setting \"%s\" (%s).%s"
            .formatted(variant.name(), installation, name, words, advice));
  }
}
