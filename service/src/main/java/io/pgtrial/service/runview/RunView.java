package io.pgtrial.service.runview;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.pgtrial.api.Groups;
import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Scalability;
import io.pgtrial.api.run.ScenarioKey;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.report.Block;
import io.pgtrial.report.Charts;
import io.pgtrial.report.Figures;
import io.pgtrial.report.Outline;
import io.pgtrial.report.RunOutline;
import io.pgtrial.report.Section;
import io.pgtrial.service.capacity.CapacityCharts;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.LineChart;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;

/** A run, as its page and its HTML report show it. Each variant has one colour throughout. */
public record RunView(
    Report report, Map<String, Key> keys, Map<ScenarioKey, ScenarioView> scenarios)
    implements Charts {
  public Outline outline() {
    return RunOutline.of(report, Outline.Medium.PAGE, this);
  }

  @Override
  public List<LineChart> at(Place place) {
    return switch (place) {
      case LATENCY_BY_RATE ->
          CapacityCharts.latencyByRate(
              report.findings().capacities(),
              variant -> keys.getOrDefault(variant, Key.plain(variant)));
      case SPEEDUP_BY_LATENCY -> LatencySweeps.of(report, keys);
      case THROUGHPUT_BY_CLIENTS ->
          report.run().status().ended() ? throughputByClients() : List.of();
      case HEADROOM, COST -> List.of();
    };
  }

  @Override
  public List<Block> of(Section section) {
    return requireNonNull(scenarios.get(section.key())).blocks(scenarios.size() == 1);
  }

  /** Draws a chart for each workload whose clients were swept. */
  private List<LineChart> throughputByClients() {
    Map<ScenarioKey, Map<String, List<Trial>>> sweeps =
        report.trials().stream()
            .filter(
                trial ->
                    trial.status() == TrialStatus.VALID
                        && trial.rate() == null
                        && TrialSet.value(trial, Metric.TPS) > 0)
            .collect(
                groupingBy(
                    trial -> trial.scenarioKey().without("clients"),
                    LinkedHashMap::new,
                    Groups.by(Trial::variant)));
    List<LineChart> charts = new ArrayList<>();
    sweeps.forEach(
        (sweep, byVariant) -> {
          List<LineChart.Line> lines =
              keys.values().stream()
                  .filter(key -> byVariant.containsKey(key.name()))
                  .flatMap(key -> lines(sweep, key, requireNonNull(byVariant.get(key.name()))))
                  .toList();
          if (lines.stream().anyMatch(line -> line.points().size() > 1)) {
            charts.add(
                new LineChart(
                    "Throughput by clients: " + sweep.title(true),
                    Axis.fromZero(
                        "clients", LineChart.pointsOf(lines).mapToDouble(LineChart.Point::x)),
                    Axis.fromZero(
                        "transactions a second",
                        LineChart.pointsOf(lines).mapToDouble(LineChart.Point::y)),
                    lines,
                    List.of()));
          }
        });
    return charts;
  }

  /** The measured points, and the scalability law through them and beyond, if it was fitted. */
  private Stream<LineChart.Line> lines(ScenarioKey sweep, Key key, List<Trial> trials) {
    List<LineChart.Point> measured = new ArrayList<>();
    trials.stream()
        .collect(groupingBy(Trial::clients, TreeMap::new, toList()))
        .forEach(
            (clients, same) -> {
              double tps =
                  StatUtils.geometricMean(
                      same.stream()
                          .mapToDouble(trial -> TrialSet.value(trial, Metric.TPS))
                          .toArray());
              measured.add(
                  LineChart.Point.at(
                      clients,
                      tps,
                      key.name()
                          + ", "
                          + Figures.count(clients, "client")
                          + ": "
                          + Figures.value(Metric.TPS, tps)));
            });
    double most = measured.getLast().x();
    return report.findings().scalability().stream()
        .filter(fit -> fit.variantKey().equals(new VariantKey(sweep, key.name())))
        .findFirst()
        .map(
            fit ->
                Stream.of(
                    new LineChart.Line(key, LineChart.Style.POINTS, measured),
                    new LineChart.Line(
                        key, LineChart.Style.COMPUTED, curve(fit, measured.getFirst().x(), most)),
                    new LineChart.Line(
                        key, LineChart.Style.EXTRAPOLATED, curve(fit, most, 1.5 * most))))
        .orElseGet(() -> Stream.of(new LineChart.Line(key, LineChart.Style.MEASURED, measured)));
  }

  private static List<LineChart.Point> curve(Scalability fit, double from, double to) {
    int steps = 40;
    return IntStream.rangeClosed(0, steps)
        .mapToDouble(step -> from + (to - from) * step / steps)
        .mapToObj(clients -> LineChart.Point.at(clients, fit.tpsAt(clients), ""))
        .toList();
  }
}
