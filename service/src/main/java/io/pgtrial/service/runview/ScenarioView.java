package io.pgtrial.service.runview;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Wait;
import io.pgtrial.report.Block;
import io.pgtrial.report.Figures;
import io.pgtrial.report.Section;
import io.pgtrial.report.Wording;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.LineChart;
import io.pgtrial.service.charts.RowChart;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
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
    List<RowChart.Row> rows = new ArrayList<>();
    for (Comparison row : section.comparisons()) {
      List<RowChart.Span> interval = new ArrayList<>();
      List<RowChart.Dot> estimate = new ArrayList<>();
      if (row.speedup() != null) {
        double low = requireNonNullElse(row.ratio().speedupLow(), row.speedup());
        double high = requireNonNullElse(row.ratio().speedupHigh(), row.speedup());
        shown
            .add(Math.max(low, row.speedup() / WIDEST_SHOWN))
            .add(Math.min(high, row.speedup() * WIDEST_SHOWN));
        interval.add(
            new RowChart.Span(low, high, key(row.variant()).colour(), true, Wording.interval(row)));
        estimate.add(new RowChart.Dot(row.speedup(), false, Wording.speedup(row)));
      }
      rows.add(
          new RowChart.Row(
              key(row.variant()),
              interval,
              estimate,
              (row.speedup() == null ? "" : Wording.speedup(row) + intervalInBrief(row) + "\n")
                  + Wording.verdict(row)));
    }
    String baseline = section.comparisons().getFirst().baseline();
    return Optional.of(
        new RowChart(
            "Speedup over " + baseline + ", with 95% intervals",
            Axis.logarithmic(
                "times as good; shaded: within " + Figures.percent(margin), shown.build()),
            band,
            rows,
            List.of()));
  }

  private Optional<RowChart> trials() {
    List<RowChart.Row> rows =
        sets.stream()
            .map(
                each ->
                    new RowChart.Row(
                        key(each.variant()),
                        List.of(),
                        each.valid().stream()
                            .map(
                                trial ->
                                    new RowChart.Dot(
                                        each.value(trial),
                                        true,
                                        "round "
                                            + trial.round()
                                            + ": "
                                            + Figures.value(each.metric(), each.value(trial))))
                            .toList(),
                        Figures.value(each.metric(), each.geometricMean(each.valid()))
                            + "\n"
                            + Figures.count(each.valid().size(), "trial")))
            .toList();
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
                      wait ->
                          wait.eventType().equals(Wait.CPU)
                              ? Wait.CPU
                              : wait.eventType() + ":" + wait.event(),
                      summingDouble(wait -> wait.waitMs() / transactions)));
      millis.forEach((event, time) -> overall.merge(event, time, Double::sum));
      byVariant.put(each.variant(), millis);
    }
    List<String> named =
        overall.keySet().stream()
            .sorted(comparing((String event) -> -overall.getOrDefault(event, 0.0)))
            .limit(NAMED_WAITS)
            .toList();
    List<Key> legend =
        new ArrayList<>(
            IntStream.range(0, named.size())
                .mapToObj(index -> new Key(named.get(index), "w" + index))
                .toList());
    if (overall.size() > named.size()) {
      legend.add(Key.plain("other"));
    }
    List<RowChart.Row> rows = new ArrayList<>();
    byVariant.forEach((variant, millis) -> rows.add(stacked(variant, millis, legend)));
    return overall.isEmpty()
        ? Optional.empty()
        : chart(
            "Where the backends' time went",
            "milliseconds for each transaction, by polling",
            rows,
            legend);
  }

  private Block resources() {
    List<Block.Row> rows = new ArrayList<>();
    for (TrialSet each : sets) {
      List<String> row = new ArrayList<>(List.of(each.variant()));
      RESOURCES.forEach(
          metric ->
              row.add(
                  mean(
                      each,
                      trial ->
                          TrialSet.value(trial, metric)
                              / TrialSet.value(trial, Metric.TRANSACTIONS),
                      value -> Figures.value(metric, value))));
      LOADS.forEach(
          metric -> row.add(mean(each, trial -> TrialSet.value(trial, metric), Figures::share)));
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
    List<LineChart.Line> lines =
        section.results().stream()
            .filter(
                result ->
                    result.metrics().get(Metric.TPS).isPresent()
                        && result.metrics().get(Metric.LATENCY_MAX_MS).isPresent())
            .map(
                result ->
                    new LineChart.Line(
                        key(result.variant()),
                        LineChart.Style.MEASURED,
                        PERCENTILES.stream()
                            .flatMap(
                                metric ->
                                    result.metrics().get(metric).stream()
                                        .map(
                                            millis ->
                                                LineChart.Point.at(
                                                    PERCENTILES.indexOf(metric),
                                                    millis,
                                                    result.variant()
                                                        + ": "
                                                        + Figures.value(metric, millis))))
                            .toList()))
            .toList();
    return Optional.of(lines)
        .filter(_ -> !lines.isEmpty() && !sets.isEmpty())
        .map(
            _ ->
                new LineChart(
                    "Latency by percentile, over all trials",
                    Axis.ofLabels(
                        "percentile",
                        List.of("50", "90", "95", "99", "99.9", "max"),
                        PERCENTILES.size()),
                    Axis.logarithmic(
                        "milliseconds", LineChart.pointsOf(lines).mapToDouble(LineChart.Point::y)),
                    lines,
                    List.of()));
  }

  private Key key(String variant) {
    return keys.getOrDefault(variant, Key.plain(variant));
  }

  private RowChart.Row stacked(String variant, Map<String, Double> millis, List<Key> legend) {
    double total = millis.values().stream().mapToDouble(Double::doubleValue).sum();
    List<RowChart.Span> parts = new ArrayList<>();
    double start = 0;
    for (Key event : legend) {
      double time =
          legend.indexOf(event) < NAMED_WAITS
              ? millis.getOrDefault(event.name(), 0.0)
              : total - start;
      parts.add(
          new RowChart.Span(
              start,
              start + time,
              event.colour(),
              false,
              event.name() + ": " + Figures.value(Metric.ELAPSED_MS, time)));
      start += time;
    }
    return new RowChart.Row(
        key(variant),
        parts,
        List.of(),
        millis.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(
                most ->
                    Figures.value(Metric.ELAPSED_MS, total)
                        + "\n"
                        + Figures.share(most.getValue() / total)
                        + " "
                        + most.getKey())
            .orElse("too short to poll"));
  }

  private static Optional<RowChart> chart(
      String title, String unit, List<RowChart.Row> rows, List<Key> legend) {
    DoubleStream values =
        rows.stream()
            .flatMapToDouble(
                row ->
                    DoubleStream.concat(
                        row.dots().stream().mapToDouble(RowChart.Dot::value),
                        row.spans().stream().mapToDouble(RowChart.Span::to)));
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(new RowChart(title, Axis.fromZero(unit, values), null, rows, legend));
  }

  private static String mean(
      TrialSet set, ToDoubleFunction<Trial> figure, DoubleFunction<String> format) {
    return set.valid().stream().mapToDouble(figure).filter(Double::isFinite).average().stream()
        .mapToObj(format)
        .findFirst()
        .orElse("-");
  }
}
