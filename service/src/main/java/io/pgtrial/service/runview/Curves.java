package io.pgtrial.service.runview;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialSample;
import io.pgtrial.report.Block;
import io.pgtrial.report.Figures;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One figure over the seconds of each variant's median trial, for uPlot to draw. It is one real
 * trial, since percentiles cannot be averaged over several.
 */
public record Curves(String title, String unit, List<Line> lines) implements Block.Chart {
  private static final int LEAST_SECONDS = 2;

  /**
   * One variant's curve.
   *
   * @param values a value is absent for a second in which no transaction ended
   * @param during present if the SQL of {@code during} ran in the trial
   */
  public record Line(
      String name, String colour, List<@Nullable Double> values, @Nullable Span during) {}

  /** A stretch of a trial, in seconds, with what it did to the clients. */
  public record Span(double from, double to, String label) {
    static Optional<Span> ofDuring(Trial trial) {
      double length = TrialSet.value(trial, Metric.DURING_MS);
      double stall = TrialSet.value(trial, Metric.LONGEST_STALL_MS);
      Optional<Double> start = trial.metrics().get(Metric.DURING_START_MS);
      return start.map(
          ms ->
              new Span(
                  ms / 1000,
                  (ms + length) / 1000,
                  "longest stall " + Figures.value(Metric.LONGEST_STALL_MS, stall)));
    }
  }

  static List<Curves> of(
      List<TrialSet> sets, Map<String, Key> keys, LongFunction<List<TrialSample>> samples) {
    Map<Key, List<TrialSample>> byVariant = new LinkedHashMap<>();
    Map<Key, Span> spans = new HashMap<>();
    for (TrialSet each : sets) {
      List<Trial> timed =
          each.valid().stream()
              .filter(trial -> TrialSet.value(trial, Metric.TPS) > 0)
              .sorted(comparing(each::value))
              .toList();
      if (!timed.isEmpty()) {
        Key key = requireNonNull(keys.get(each.variant()));
        Trial median = timed.get(timed.size() / 2);
        byVariant.put(key, samples.apply(median.id()));
        Span.ofDuring(median).ifPresent(span -> spans.put(key, span));
      }
    }
    if (byVariant.values().stream().noneMatch(seconds -> seconds.size() >= LEAST_SECONDS)) {
      return List.of();
    }
    return List.of(
        new Curves(
            "Throughput over time, in the median trial",
            Figures.unit(Metric.TPS),
            lines(byVariant, spans, TrialSample::tps)),
        new Curves(
            "p99 latency over time, in the median trial",
            Figures.unit(Metric.LATENCY_P99_MS),
            lines(byVariant, spans, TrialSample::latencyP99Ms)));
  }

  private static List<Line> lines(
      Map<Key, List<TrialSample>> byVariant,
      Map<Key, Span> spans,
      Function<TrialSample, @Nullable Double> figure) {
    List<Line> lines = new ArrayList<>();
    byVariant.forEach(
        (key, seconds) -> {
          List<@Nullable Double> values = new ArrayList<>();
          seconds.forEach(sample -> values.add(figure.apply(sample)));
          lines.add(new Line(key.name(), key.colour(), values, spans.get(key)));
        });
    return lines;
  }
}
