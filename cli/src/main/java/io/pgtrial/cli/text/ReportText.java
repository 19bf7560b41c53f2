package io.pgtrial.cli.text;

import io.pgtrial.api.Metric;
import io.pgtrial.api.document.Durations;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.TrialStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A report as a verdict table for each scenario. */
public final class ReportText {
  private record Section(String host, String workload, String scenario, Metric metric) {
    static Section of(Comparison row) {
      return new Section(row.host(), row.workload(), row.scenario(), row.metric());
    }

    static Section of(Result row) {
      return new Section(row.host(), row.workload(), row.scenario(), row.metric());
    }
  }

  private ReportText() {}

  public static String of(Report report) {
    List<Section> sections =
        Stream.concat(
                report.comparisons().stream().map(Section::of),
                report.results().stream().map(Section::of))
            .distinct()
            .toList();
    boolean manyHosts = sections.stream().map(Section::host).distinct().count() > 1;

    StringBuilder text = new StringBuilder(headline(report)).append('\n');
    for (Section section : sections) {
      text.append(
          "%n%s%s (%s, %s is better)%n"
              .formatted(
                  Scenario.title(section.workload(), section.scenario()),
                      manyHosts ? " on " + section.host() : "",
                  section.metric(), section.metric().higherIsBetter() ? "higher" : "lower"));
      text.append(table(report, section).toString().indent(2));
    }
    if (!report.comparisons().isEmpty()) {
      text.append(
          "%nA speedup above 1 favours the variant. Equivalent means shown to be within %s.%n"
              .formatted(Figures.percent(report.margin())));
    }
    if (!report.notes().isEmpty()) {
      text.append("\nNotes:\n");
      report.notes().forEach(note -> text.append("- ").append(note).append('\n'));
    }
    if (report.reason() != null) {
      text.append("\nError: ").append(report.reason()).append('\n');
    }
    return Terminal.printable(text.toString());
  }

  private static String headline(Report report) {
    long valid =
        report.trials().stream().filter(trial -> trial.status() == TrialStatus.VALID).count();
    Instant startedAt = report.startedAt();
    Instant endedAt = report.endedAt();
    return "%s: %s%s, %s of %s valid, seed %s"
        .formatted(
            report.name(),
            report.status(),
            startedAt == null || endedAt == null
                ? ""
                : " after " + Durations.format(Duration.between(startedAt, endedAt)),
            valid,
            Figures.count(report.trials().size(), "trial"),
            report.seed());
  }

  private static Table table(Report report, Section section) {
    List<Comparison> comparisons =
        report.comparisons().stream().filter(row -> Section.of(row).equals(section)).toList();
    List<Result> results =
        report.results().stream().filter(row -> Section.of(row).equals(section)).toList();
    if (comparisons.isEmpty()) {
      Table table = new Table("variant", "value", "trials").alignRight(1, 2);
      results.forEach(
          row ->
              table.add(
                  row.variant(),
                  Figures.value(row.metric(), row.value()),
                  String.valueOf(row.trials())));
      return table;
    }
    Table table =
        new Table("variant", "value", "speedup", "95% interval", "pairs", "verdict")
            .alignRight(1, 2, 4);
    String baseline = comparisons.getFirst().baseline();
    table.add(baseline, value(results, baseline), "", "", "", "baseline");
    for (Comparison row : comparisons) {
      table.add(
          row.variant(),
          value(results, row.variant()),
          row.speedup() == null ? "-" : Figures.ratio(row.speedup()) + "x",
          row.speedupLow() == null || row.speedupHigh() == null
              ? "-"
              : Figures.ratio(row.speedupLow()) + " to " + Figures.ratio(row.speedupHigh()),
          String.valueOf(row.pairs()),
          verdict(row));
    }
    return table;
  }

  private static String value(List<Result> results, String variant) {
    return results.stream()
        .filter(row -> row.variant().equals(variant))
        .map(row -> Figures.value(row.metric(), row.value()))
        .findFirst()
        .orElse("-");
  }

  private static String verdict(Comparison row) {
    StringJoiner remarks = new StringJoiner("; ", " (", ")").setEmptyValue("");
    if (row.roundsNeeded() != null) {
      remarks.add("needs about " + row.roundsNeeded() + " rounds");
    } else if (row.pairs() == 1) {
      remarks.add("needs at least 3 rounds");
    }
    new TreeMap<>(
            Map.of(
                "invalid",
                row.excluded().invalid(),
                "failed",
                row.excluded().failed(),
                "unsupported",
                row.excluded().unsupported()))
        .forEach(
            (status, trials) -> {
              if (trials > 0) {
                remarks.add(Figures.count(trials, "trial") + " " + status);
              }
            });
    if (row.failedTransactions() > 0) {
      remarks.add(Figures.count(row.failedTransactions(), "transaction") + " failed");
    }
    return row.verdict() + remarks.toString();
  }
}
