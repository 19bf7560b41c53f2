package io.pgtrial.service.reports;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Metric;
import io.pgtrial.api.report.Figures;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialSample;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One figure over the seconds of each variant's median trial, for uPlot to draw. It is one real
 * trial, since percentiles cannot be averaged over several.
 */
public record Curves(String title, String unit, List<Line> lines) {
  private static final int LEAST_SECONDS = 2;

  /** A value is absent for a second in which no transaction ended. */
  public record Line(String name, String colour, List<@Nullable Double> values) {}

  static List<Curves> of(
      List<TrialSet> sets, Map<String, Key> keys, LongFunction<List<TrialSample>> samples) {
    Map<Key, List<TrialSample>> byVariant = new LinkedHashMap<>();
    for (TrialSet each : sets) {
      List<Trial> timed =
          each.valid().stream()
              .filter(trial -> TrialSet.value(trial, Metric.TPS) > 0)
              .sorted(comparing(each::value))
              .toList();
      if (!timed.isEmpty()) {
        byVariant.put(
            requireNonNull(keys.get(each.variant())),
            samples.apply(timed.get(timed.size() / 2).id()));
      }
    }
    if (byVariant.values().stream().noneMatch(seconds -> seconds.size() >= LEAST_SECONDS)) {
      return List.of();
    }
    return List.of(
        new Curves(
            "Throughput over time, in the median trial",
            Figures.unit(Metric.TPS),
            lines(byVariant, TrialSample::tps)),
        new Curves(
            "p99 latency over time, in the median trial",
            Figures.unit(Metric.LATENCY_P99_MS),
            lines(byVariant, TrialSample::latencyP99Ms)));
  }

  private static List<Line> lines(
      Map<Key, List<TrialSample>> byVariant, Function<TrialSample, @Nullable Double> figure) {
    List<Line> lines = new ArrayList<>();
    byVariant.forEach(
        (key, seconds) -> {
          List<@Nullable Double> values = new ArrayList<>();
          seconds.forEach(sample -> values.add(figure.apply(sample)));
          lines.add(new Line(key.name(), key.colour(), values));
        });
    return lines;
  }
}
