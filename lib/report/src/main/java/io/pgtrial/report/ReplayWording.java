package io.pgtrial.report;

import io.pgtrial.api.internal.Lists;
import io.pgtrial.api.run.FidelityResult;
import io.pgtrial.api.run.Findings;
import io.pgtrial.api.run.OfVariant;
import io.pgtrial.api.run.Replayed;
import io.pgtrial.api.run.TableResult;
import io.pgtrial.report.Block.Part;
import io.pgtrial.report.Block.Row;
import io.pgtrial.report.Block.Table;
import java.util.ArrayList;
import java.util.List;

/** What only a replay reports: how closely it followed its log, and the tables that differ. */
final class ReplayWording {
  private ReplayWording() {}

  /** These lines follow those on the statements at the head of a report. */
  static List<String> summary(Findings findings) {
    List<String> lines = new ArrayList<>();
    if (!findings.tables().isEmpty()) {
      lines.add(
          "Tables that differ: %s."
              .formatted(
                  Lists.inWords(
                      findings.tables().stream()
                          .map(row -> row.table().name())
                          .distinct()
                          .toList())));
    }
    for (FidelityResult replay : findings.fidelity()) {
      String of =
          findings.fidelity().size() == 1
              ? ""
              : " of " + replay.scenarioKey().title(OfVariant.spanHosts(findings.fidelity()));
      lines.add("Fidelity" + of + ": " + fidelity(replay.fidelity()));
      if (replay.fidelity().cause() != null) {
        lines.add(replay.fidelity().cause());
      }
      lines.addAll(replay.fidelity().doubts());
    }
    return lines;
  }

  static Block tables(List<TableResult> tables) {
    return Part.of(
        "Tables that differ after the replay",
        Table.of(
            List.of("table", "variant", "difference", "written otherwise by"),
            tables,
            row ->
                Row.of(
                    row.table().name(),
                    row.variant(),
                    row.table().difference(),
                    row.table().statements().isEmpty()
                        ? "-"
                        : String.join(", ", row.table().statements()))));
  }

  private static String fidelity(Replayed.Fidelity replay) {
    return "%s of %s ended otherwise than in the log%s, and %s changed no row.%s"
        .formatted(
            replay.diverged(),
            Figures.count(replay.executions(), "execution"),
            replay.firstDiverged() == null ? "" : " (the first at " + replay.firstDiverged() + ")",
            Figures.count(replay.changedNoRow(), "write"),
            replay.snapshot() == null
                ? ""
                : " The replay began at pg_dump's snapshot, %s, after %s."
                    .formatted(
                        replay.snapshot(), Figures.count(replay.callsBeforeSnapshot(), "call")));
  }
}
