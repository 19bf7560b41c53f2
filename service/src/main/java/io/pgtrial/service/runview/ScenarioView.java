package io.pgtrial.service.runview;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Wait;
import io.pgtrial.report.Block;
import io.pgtrial.report.Figures;
import io.pgtrial.report.Section;
import io.pgtrial.report.Wording;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.LineChart;
import io.pgtrial.service.charts.LineChart.Point;
import io.pgtrial.service.charts.LineChart.Style;
import io.pgtrial.service.charts.Plot;
import io.pgtrial.service.charts.RowChart;
import io.pgtrial.service.charts.RowChart.Dot;
import io.pgtrial.service.charts.RowChart.Row;
import io.pgtrial.service.charts.RowChart.Span;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The charts of one scenario on one host. The sets are those with a valid trial. */
public record ScenarioView(
    Section section,
    List<TrialSet> sets,
    Map<String, Key> keys,
    double margin,
    @Nullable HeatMap heatMap,
    List<Curves> curves) {
  private static final int NAMED_WAITS = 6;

  /**
   * An interval is drawn to at most this factor from its estimate. With two pairs one can span
   * decades, which would squeeze the others into dots.
   */
  private static final double WIDEST_SHOWN = 4;

  private static final List<Metric> PERCENTILES = Metric.percentiles();
  private static final List<Metric> RESOURCES =
      List.of(
          Metric.READ_BYTES,
          Metric.DEVICE_READ_BYTES,
          Metric.WAL_BYTES,
          Metric.SERVER_CPU_MS,
          Metric.IO_WORKER_CPU_MS);
  private static final List<Metric> LOADS =
      List.of(Metric.BUFFER_HIT_RATIO, Metric.DEVICE_UTILIZATION, Metric.HOST_CPU_UTILIZATION);

  /** The forest plot stands in for the table of verdicts, and its notes have the same figures. */
  List<Block> blocks(boolean unfolded) {
    List<Block> blocks =
        new ArrayList<>(List.of(forest().<Block>map(chart -> chart).orElseGet(section::table)));
    Optional.ofNullable(heatMap).ifPresent(blocks::add);
    trials().ifPresent(blocks::add);
    blocks.add(
        new Block.Beside(Stream.<Block>concat(curves.stream(), percentiles().stream()).toList()));
    blocks.add(
        new Block.Part(
            "Waits, I/O and CPU, for each transaction",
            unfolded ? Block.Tone.UNFOLDED : Block.Tone.FOLDED,
            Stream.<Block>concat(waits().stream(), Stream.of(resources())).toList()));
    return blocks;
  }

  private static String intervalInBrief(Comparison row) {
    if (row.ratio().speedupLow() == null || row.ratio().speedupHigh() == null) {
      return "";
    }
    return row.ratio().speedupHigh() > 1000 * row.ratio().speedupLow()
        ? ", with a very wide interval"
        : ", " + Wording.interval(row);
  }

  private Optional<RowChart> forest() {
    if (section.comparisons().isEmpty()) {
      return Optional.empty();
    }
    RowChart.Band band = new RowChart.Band(1 / (1 + margin), 1, 1 + margin);
    DoubleStream.Builder shown = DoubleStream.builder().add(band.from()).add(band.to());
    List<Row> rows = new ArrayList<>();
    for (Comparison row : section.comparisons()) {
      List<Span> interval = new ArrayList<>();
      List<Dot> estimate = new ArrayList<>();
      if (row.speedup() != null) {
        double low = requireNonNullElse(row.ratio().speedupLow(), row.speedup());
        double high = requireNonNullElse(row.ratio().speedupHigh(), row.speedup());
        shown.add(Math.max(low, row.speedup() / WIDEST_SHOWN));
        shown.add(Math.min(high, row.speedup() * WIDEST_SHOWN));
        interval.add(new Span(low, high, key(row.variant()).colour(), true, Wording.interval(row)));
        estimate.add(new Dot(row.speedup(), false, Wording.speedup(row)));
      }
      String figures =
          row.speedup() == null ? "" : Wording.speedup(row) + intervalInBrief(row) + "\n";
      rows.add(new Row(key(row.variant()), interval, estimate, figures + Wording.verdict(row)));
    }
    String title =
        "Speedup over " + section.comparisons().getFirst().baseline() + ", with 95% intervals";
    String unit = "times as good; shaded: within " + Figures.percent(margin);
    return Optional.of(
        new RowChart(title, Axis.logarithmic(unit, shown.build()), band, rows, List.of()));
  }

  private Optional<RowChart> trials() {
    List<Row> rows = new ArrayList<>();
    for (TrialSet each : sets) {
      List<Dot> dots = new ArrayList<>();
      for (Trial trial : each.valid()) {
        String value = Figures.value(each.metric(), each.value(trial));
        dots.add(new Dot(each.value(trial), true, "round " + trial.round() + ": " + value));
      }
      String mean = Figures.value(each.metric(), each.geometricMean(each.valid()));
      String note = mean + "\n" + Figures.count(dots.size(), "trial");
      rows.add(new Row(key(each.variant()), List.of(), dots, note));
    }
    return chart("Every valid trial", Figures.unit(section.metric()), rows, List.of());
  }

  /** Where the backends' time went, for each transaction. */
  private Optional<RowChart> waits() {
    Map<String, Map<String, Double>> byVariant = new LinkedHashMap<>();
    Map<String, Double> overall = new HashMap<>();
    for (TrialSet each : sets) {
      double transactions =
          each.valid().stream()
              .filter(trial -> !trial.waits().isEmpty())
              .mapToDouble(trial -> TrialSet.value(trial, Metric.TRANSACTIONS))
              .sum();
      Map<String, Double> millis =
          each.valid().stream()
              .flatMap(trial -> trial.waits().stream())
              .filter(Wait::executesWorkload)
              .collect(
                  groupingBy(
                      ScenarioView::event, summingDouble(wait -> wait.waitMs() / transactions)));
      millis.forEach((event, time) -> overall.merge(event, time, Double::sum));
      byVariant.put(each.variant(), millis);
    }
    if (overall.isEmpty()) {
      return Optional.empty();
    }
    List<Key> legend = new ArrayList<>();
    overall.keySet().stream()
        .sorted(comparing((String event) -> -overall.getOrDefault(event, 0.0)))
        .limit(NAMED_WAITS)
        .forEach(event -> legend.add(new Key(event, "w" + legend.size())));
    if (overall.size() > NAMED_WAITS) {
      legend.add(Key.plain("other"));
    }
    List<Row> rows = new ArrayList<>();
    byVariant.forEach((variant, millis) -> rows.add(stacked(variant, millis, legend)));
    String unit = "milliseconds for each transaction, by polling";
    return chart("Where the backends' time went", unit, rows, legend);
  }

  private static String event(Wait wait) {
    return wait.eventType().equals(Wait.CPU) ? Wait.CPU : wait.eventType() + ":" + wait.event();
  }

  private Block resources() {
    List<Block.Row> rows = new ArrayList<>();
    for (TrialSet each : sets) {
      List<String> row = new ArrayList<>(List.of(each.variant()));
      for (Metric metric : RESOURCES) {
        ToDoubleFunction<Trial> share =
            trial -> TrialSet.value(trial, metric) / TrialSet.value(trial, Metric.TRANSACTIONS);
        row.add(mean(each, share, value -> Figures.value(metric, value)));
      }
      for (Metric metric : LOADS) {
        row.add(mean(each, trial -> TrialSet.value(trial, metric), Figures::share));
      }
      rows.add(Block.Row.of(row.toArray(String[]::new)));
    }
    return new Block.Table(
        List.of(
            "variant",
            "read",
            "from the device",
            "WAL",
            "server CPU",
            "io workers' CPU",
            "buffer hits",
            "device busy",
            "host CPU busy"),
        rows.stream().anyMatch(row -> !row.cells().get(1).equals("-")) ? rows : List.of(),
        Set.of());
  }

  /**
   * Draws latency by percentile, for a timed workload only. A few single queries have no meaningful
   * percentiles.
   */
  private Optional<LineChart> percentiles() {
    Plot plot = new Plot();
    for (Result result : section.results()) {
      Metrics metrics = result.metrics();
      if (metrics.get(Metric.TPS).isPresent() && metrics.get(Metric.LATENCY_MAX_MS).isPresent()) {
        List<Point> points =
            PERCENTILES.stream().flatMap(metric -> point(result, metric).stream()).toList();
        plot.line(key(result.variant()), Style.MEASURED, points);
      }
    }
    if (plot.lines().isEmpty() || sets.isEmpty()) {
      return Optional.empty();
    }
    List<String> labels = List.of("50", "90", "95", "99", "99.9", "max");
    Axis x = Axis.ofLabels("percentile", labels, labels.size());
    Axis y = Axis.logarithmic("milliseconds", plot.ys());
    return Optional.of(plot.chart("Latency by percentile, over all trials", x, y));
  }

  private static Optional<Point> point(Result result, Metric percentile) {
    int x = PERCENTILES.indexOf(percentile);
    return result
        .metrics()
        .get(percentile)
        .map(ms -> Point.at(x, ms, result.variant() + ": " + Figures.value(percentile, ms)));
  }

  private Key key(String variant) {
    return keys.getOrDefault(variant, Key.plain(variant));
  }

  private Row stacked(String variant, Map<String, Double> millis, List<Key> legend) {
    double total = millis.values().stream().mapToDouble(Double::doubleValue).sum();
    List<Span> parts = new ArrayList<>();
    double start = 0;
    for (Key event : legend) {
      double time =
          legend.indexOf(event) < NAMED_WAITS
              ? millis.getOrDefault(event.name(), 0.0)
              : total - start;
      String title = event.name() + ": " + Figures.value(Metric.ELAPSED_MS, time);
      parts.add(Span.bar(start, start + time, event, title));
      start += time;
    }
    String all = Figures.value(Metric.ELAPSED_MS, total);
    String note =
        millis.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(most -> all + "\n" + Figures.share(most.getValue() / total) + " " + most.getKey())
            .orElse("too short to poll");
    return new Row(key(variant), parts, List.of(), note);
  }

  private static Optional<RowChart> chart(
      String title, String unit, List<Row> rows, List<Key> legend) {
    DoubleStream values =
        DoubleStream.concat(
            rows.stream().flatMap(row -> row.dots().stream()).mapToDouble(Dot::value),
            rows.stream().flatMap(row -> row.spans().stream()).mapToDouble(Span::to));
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(new RowChart(title, Axis.fromZero(unit, values), null, rows, legend));
  }

  private static String mean(
      TrialSet set, ToDoubleFunction<Trial> figure, DoubleFunction<String> format) {
    OptionalDouble mean =
        set.valid().stream().mapToDouble(figure).filter(Double::isFinite).average();
    return mean.isPresent() ? format.apply(mean.getAsDouble()) : "-";
  }
}
