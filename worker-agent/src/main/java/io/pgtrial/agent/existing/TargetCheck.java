package io.pgtrial.agent.existing;

import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.provider.Provider;
import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.settings.Setting;
import io.pgtrial.agent.settings.SettingsPolicy;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Target;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.api.document.Spelling;
import io.pgtrial.api.plan.Variant;
import io.pgtrial.postgres.PostgresException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tries a variant's settings on an existing server, and leaves the server on its own again. */
record TargetCheck(ExistingServer server, Variant variant) {
  Provider.Check run() throws IOException, SQLException {
    ServerSettings own = ServerSettings.read(server.admin);
    for (Map.Entry<String, String> asked : variant.settings().entrySet()) {
      Optional<String> whyUnsupported = whyUnsupported(asked.getKey(), asked.getValue(), own);
      if (whyUnsupported.isPresent()) {
        return new Provider.Check.Unsupported(whyUnsupported.get());
      }
    }
    refuseLastingHarm(own);
    Testbed empty = server.testbed(variant, DatasetUse.EMPTY);
    try {
      boolean ownHasThem =
          SettingsPolicy.ofExtensions(variant).stream()
              .allMatch(name -> own.setting(name).isPresent());
      checkExtensions(
          ownHasThem ? own : settingsWith(empty, SettingsPolicy.ofServerItself(variant)));
      ServerSettings settings = settingsWith(empty, SettingsPolicy.forFile(variant));
      server.control.ifPresent(control -> requireInEffect(settings, control.includeFile()));
      return new Provider.Check.Starts(settings);
    } catch (SQLException | PostgresException e) {
      throw failure("does not take its settings: " + e.getMessage());
    } finally {
      if (server.control.isPresent() && !Thread.currentThread().isInterrupted()) {
        server.control.get().putBack();
      }
    }
  }

  /** What can be told without a restart is, so that a mistake costs the server none. */
  private Optional<String> whyUnsupported(String name, String value, ServerSettings own) {
    Optional<Setting> known = own.setting(name);
    if (known.isEmpty()) {
      // A library that the variant loads may define it.
      if (name.contains(".") && server.control.isPresent()) {
        return Optional.empty();
      }
      throw failure(
          "has no setting \""
              + name
              + "\"."
              + Spelling.nearest(name, own.all().keySet())
                  .map(nearest -> " Did you mean \"" + nearest + "\"?")
                  .orElse(""));
    }
    Setting setting = known.get();
    if (name.equals(Variant.IO_METHOD)
        && value.equals("io_uring")
        && !setting.choices().contains(value)) {
      return Optional.of("the target " + server.name() + " was built without io_uring");
    }
    boolean changeable =
        server.control.isPresent()
            ? !setting.context().equals("internal")
            : setting.isForSessions();
    return changeable || setting.is(value)
        ? Optional.empty()
        : Optional.of(
            "%s is %s on the target %s, not %s, and the agent cannot change it"
                .formatted(name, setting.value(), server.name(), value));
  }

  private ServerSettings settingsWith(Testbed empty, Map<String, String> settings)
      throws IOException, SQLException {
    empty.restore();
    try (Target target = empty.start(settings)) {
      return ServerSettings.read(server.control.isPresent() ? target.admin() : target.workload());
    }
  }

  private void checkExtensions(ServerSettings known) {
    for (String name : SettingsPolicy.ofExtensions(variant)) {
      if (known.setting(name).isEmpty()) {
        throw failure("has no setting \"" + name + "\": no loaded library defines it");
      }
    }
    SettingsPolicy.checkExtensions(variant, known, server.allowedSettings());
  }

  private void refuseLastingHarm(ServerSettings own) throws SQLException {
    boolean mayHaveStandbys = server.admin.value(LastingHarm.MAY_HAVE_STANDBYS).isPresent();
    List<String> refusals = new ArrayList<>();
    variant
        .settings()
        .forEach(
            (name, value) ->
                LastingHarm.of(name, value, own.setting(name), mayHaveStandbys)
                    .filter(_ -> !server.allowedSettings().contains(name))
                    .ifPresent(
                        harm ->
                            refusals.add(
                                "the setting \"%s\" is refused: %s.".formatted(name, harm))));
    if (!refusals.isEmpty()) {
      throw failure(
          "could suffer lasting harm, so %s Its owner can list a setting under the target's allow_settings in the agent's config."
              .formatted(String.join(" Likewise, ", refusals)));
    }
  }

  private void requireInEffect(ServerSettings settings, Path includeFile) {
    SettingsPolicy.forFile(variant)
        .forEach(
            (name, value) -> {
              Setting found = settings.setting(name).orElseThrow();
              if (found.contradicts(value)
                  && !found.sourceFile().endsWith("/" + includeFile.getFileName())) {
                throw failure(
                    "has %s = %s, not %s: %s outranks its include_file"
                        .formatted(
                            name,
                            found.value(),
                            value,
                            found.sourceFile().isEmpty()
                                ? "its " + found.source()
                                : found.sourceFile()));
              }
            });
  }

  private RunFailure failure(String what) {
    return new RunFailure(
        "variant %s: the target %s %s".formatted(variant.name(), server.name(), what));
  }
}
