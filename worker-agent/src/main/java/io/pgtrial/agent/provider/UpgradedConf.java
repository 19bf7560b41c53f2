package io.pgtrial.agent.provider;

import io.pgtrial.agent.settings.Configuration;
import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.plan.Variant;
import io.pgtrial.plan.submission.SettingRules;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.StartFailure;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The lines of a {@code postgresql_conf} that the baseline takes, and that an upgrade carries to a
 * later version. One that keeps that version from starting is marked as broken and left out, so
 * that the run can still find what else the upgrade changes.
 *
 * @param names of the settings in those lines
 * @param variantsOwn the names in the variant's {@code settings}
 * @param major the later version
 */
record UpgradedConf(List<String> names, Set<String> variantsOwn, int major) {
  static final UpgradedConf NONE = new UpgradedConf(List.of(), Set.of(), 0);

  /** Finds the names in a list that the server does not take. */
  private static final String UNKNOWN =
      "SELECT name FROM unnest(string_to_array(?, ',')) AS name WHERE current_setting(name, true) IS NULL";

  static UpgradedConf of(
      Variant variant, Installation installation, Provider.Check.Starts baseline) {
    int major = installation.version().major();
    if (baseline.settings().number("server_version_num") >= major * 10_000) {
      return NONE;
    }
    return new UpgradedConf(
        variant.conf().entrySet().stream()
            .filter(line -> baseline.configuration().hasLine(line.getKey(), line.getValue()))
            .map(Map.Entry::getKey)
            .filter(name -> !name.contains(".") && !variant.settings().containsKey(name))
            .filter(name -> baseline.settings().get(name).isPresent())
            .toList(),
        variant.settings().keySet(),
        major);
  }

  /**
   * Marks the lines that a failed start names, and returns whether there were any. None is blamed
   * if the failure also names one of the variant's own settings.
   */
  boolean markRejected(StartFailure failure, Configuration configuration) {
    List<String> words = List.of(failure.words().toLowerCase(Locale.ROOT).split("\\W+"));
    List<String> rejected =
        names.stream().filter(words::contains).filter(configuration.file()::containsKey).toList();
    if (rejected.isEmpty() || words.stream().anyMatch(variantsOwn::contains)) {
      return false;
    }
    rejected.forEach(name -> mark(name, "does not start: " + failure.words(), configuration));
    return true;
  }

  /**
   * Marks the settings that the version has removed, also in lines that pgtrial skips. The server
   * is asked about them, since it still takes some old names that {@code pg_settings} does not
   * list.
   */
  void markRemoved(ServerSettings known, Testbed empty, Configuration configuration)
      throws IOException, SQLException {
    List<String> unlisted = names.stream().filter(name -> known.get(name).isEmpty()).toList();
    if (unlisted.isEmpty()) {
      return;
    }
    empty.restore();
    try (TestedServer server = empty.start(Map.of())) {
      for (String name : server.admin().column(UNKNOWN, String.join(",", unlisted))) {
        mark(name, "has no such setting, and does not start with it", configuration);
      }
    }
  }

  private void mark(String name, String fault, Configuration configuration) {
    String reason = SettingRules.BROKEN + "PostgreSQL " + major + " " + fault;
    configuration.decline(name, reason, reason);
  }
}
