package io.pgtrial.service.runview;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Groups;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.OfVariant;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.report.Wording;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.LineChart;
import io.pgtrial.service.charts.LineChart.Style;
import io.pgtrial.service.charts.Plot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
    for (Trial trial : report.trials()) {
      TrialDisk disk = trial.evidence().hardware().disk();
      if (disk != null) {
        disks.put(trial.variantKey(), disk);
      }
    }
    boolean manyHosts = OfVariant.spanHosts(report.findings().comparisons());
    return report.findings().comparisons().stream()
        .filter(row -> row.speedup() != null && disks.containsKey(row.variantKey()))
        .filter(row -> Objects.equals(row.hardware().emulated(), row.hardware().baselineEmulated()))
        .map(row -> new Measured(row, requireNonNull(disks.get(row.variantKey()))))
        .collect(Groups.by(each -> each.comparison().scenarioKey().without("disk")))
        .entrySet()
        .stream()
        .filter(sweep -> sweep.getValue().stream().map(Measured::latency).distinct().count() > 1)
        .map(sweep -> chart(sweep.getKey().title(manyHosts), sweep.getValue(), keys))
        .toList();
  }

  private static LineChart chart(String title, List<Measured> sweep, Map<String, Key> keys) {
    String baseline = sweep.getFirst().comparison().baseline();
    Plot plot = new Plot();
    plot.ruleAtY(1, baseline);
    for (List<Measured> same :
        sweep.stream().collect(Groups.by(each -> each.comparison().variant())).values()) {
      String variant = same.getFirst().comparison().variant();
      plot.line(
          keys.getOrDefault(variant, Key.plain(variant)),
          Style.MEASURED,
          same.stream().sorted(comparing(Measured::latency)).map(LatencySweeps::point).toList());
    }
    return plot.chart(
        "Speedup by latency: " + title,
        Axis.logarithmic("the emulated disk's latency in ms; hollow: inconclusive", plot.xs()),
        Axis.fromZero("times as good as " + baseline, plot.ys()));
  }

  private static LineChart.Point point(Measured measured) {
    Comparison row = measured.comparison();
    String title =
        "%s on %s: %s, %s"
            .formatted(
                row.variant(), measured.disk().name(), Wording.speedup(row), Wording.interval(row));
    boolean hollow = row.verdict() == Verdict.INCONCLUSIVE;
    return new LineChart.Point(
        measured.latency(), requireNonNull(row.speedup()), hollow, title, null);
  }
}
