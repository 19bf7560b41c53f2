package io.pgtrial.service.runview;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Groups;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.OfVariant;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.report.Wording;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.LineChart;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Charts of speedup by the disk's latency, for the workloads that swept disks. */
final class LatencySweeps {
  private record Measured(Comparison comparison, TrialDisk disk) {
    double latency() {
      return disk.asked().latencyMs();
    }
  }

  private LatencySweeps() {}

  /** Only comparisons with the same hardware on both sides are drawn. */
  static List<LineChart> of(Report report, Map<String, Key> keys) {
    Map<VariantKey, TrialDisk> disks = new HashMap<>();
    report
        .trials()
        .forEach(
            trial ->
                Optional.ofNullable(trial.evidence().hardware().disk())
                    .ifPresent(disk -> disks.put(trial.variantKey(), disk)));
    return report.findings().comparisons().stream()
        .filter(
            row ->
                row.speedup() != null
                    && disks.containsKey(row.variantKey())
                    && Objects.equals(row.hardware().emulated(), row.hardware().baselineEmulated()))
        .map(row -> new Measured(row, requireNonNull(disks.get(row.variantKey()))))
        .collect(Groups.by(each -> each.comparison().scenarioKey().without("disk")))
        .entrySet()
        .stream()
        .filter(sweep -> sweep.getValue().stream().map(Measured::latency).distinct().count() > 1)
        .map(
            sweep ->
                chart(
                    sweep.getKey().title(OfVariant.spanHosts(report.findings().comparisons())),
                    sweep.getValue(),
                    keys))
        .toList();
  }

  private static LineChart chart(String title, List<Measured> sweep, Map<String, Key> keys) {
    String baseline = sweep.getFirst().comparison().baseline();
    List<LineChart.Line> lines =
        sweep.stream().collect(Groups.by(each -> each.comparison().variant())).entrySet().stream()
            .map(
                variant ->
                    new LineChart.Line(
                        keys.getOrDefault(variant.getKey(), Key.plain(variant.getKey())),
                        LineChart.Style.MEASURED,
                        variant.getValue().stream()
                            .sorted(comparing(Measured::latency))
                            .map(LatencySweeps::point)
                            .toList()))
            .toList();
    return new LineChart(
        "Speedup by latency: " + title,
        Axis.logarithmic(
            "the emulated disk's latency in ms; hollow: inconclusive",
            sweep.stream().mapToDouble(Measured::latency)),
        Axis.fromZero(
            "times as good as " + baseline,
            DoubleStream.concat(
                DoubleStream.of(1), LineChart.pointsOf(lines).mapToDouble(LineChart.Point::y))),
        lines,
        List.of(new LineChart.Rule(true, 1, baseline)));
  }

  private static LineChart.Point point(Measured measured) {
    Comparison row = measured.comparison();
    return new LineChart.Point(
        measured.latency(),
        requireNonNull(row.speedup()),
        row.verdict() == Verdict.INCONCLUSIVE,
        "%s on %s: %s, %s"
            .formatted(
                row.variant(), measured.disk().name(), Wording.speedup(row), Wording.interval(row)),
        null);
  }
}
