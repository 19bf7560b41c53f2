package io.pgtrial.plan;

import io.pgtrial.document.Field;
import io.pgtrial.sql.SqlScanner;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * SQL that runs on a connection of its own while a timed trial's load goes on, such as a migration.
 *
 * @param at how long into the measured part it begins
 * @param origins the file and line of each statement
 */
public record During(Duration at, List<String> statements, List<String> origins) {
  static final List<String> KEYS = List.of("at", "sql");

  static Optional<During> read(Field during) {
    if (!during.isPresent() || !during.expectKeys(KEYS)) {
      return Optional.empty();
    }
    Setup sql = Setup.read(during.get("sql").required());
    if (sql.statements().stream()
        .anyMatch(item -> item.startsWith("\\") || SqlScanner.readsRows(item))) {
      during
          .get("sql")
          .reject("during takes SQL alone, with no backslash commands and no COPY FROM stdin");
    }
    return Optional.of(
        new During(
            during.get("at").required().duration().orElse(Duration.ZERO),
            sql.statements(),
            sql.origins()));
  }

  /** Says why the SQL cannot run beside the timed scenarios among these, if that is so. */
  Optional<String> whyImpossible(List<Scenario> scenarios) {
    List<Scenario> timed =
        scenarios.stream().filter(scenario -> scenario.job().stop().timed()).toList();
    return timed.isEmpty()
        ? Optional.of("during needs a timed workload to run beside")
        : timed.stream()
            .filter(
                scenario ->
                    !(scenario.job().stop() instanceof StopCondition.After(Duration duration)
                        && duration.compareTo(at) > 0))
            .findFirst()
            .map(
                scenario ->
                    "the workload "
                        + scenario.workload()
                        + " needs a duration that is longer than at");
  }
}
