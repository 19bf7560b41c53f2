package io.pgtrial.service.comparisons;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.LostTrials;
import io.pgtrial.api.run.Trial;
import io.pgtrial.plan.Gate;
import io.pgtrial.service.history.Reference;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of gate has measured. Its estimate is on a scale on which more is worse, so that
 * {@link GateJudge} can judge every kind by one rule.
 *
 * @param failsAbove the point on that scale that a failure must be shown to exceed
 * @param baselineValue like {@code variantValue}, for a gate that compares two sides
 */
record Gauge(
    Scale scale,
    Optional<Estimate> badness,
    double failsAbove,
    LostTrials lost,
    @Nullable Double baselineValue,
    @Nullable Double variantValue) {

  /** Converts between a limit's own terms and the scale on which more is worse. */
  record Scale(DoubleUnaryOperator to, DoubleUnaryOperator from) {
    /** Measures a share by which a variant is worse, as the log of a ratio. */
    static Scale ofRegression(Metric metric) {
      int sign = metric.higherIsBetter() ? -1 : 1;
      return new Scale(
          share -> sign * Math.log1p(sign * share), loss -> sign * Math.expm1(sign * loss));
    }

    /**
     * Measures a metric itself: times and rates by their logs, and counts, which can be 0, as they
     * are.
     */
    static Scale ofValue(Metric metric, int sign) {
      return metric.hasGeometricMean()
          ? new Scale(value -> sign * Math.log(value), badness -> Math.exp(sign * badness))
          : new Scale(value -> sign * value, badness -> sign * badness);
    }
  }

  static Gauge of(Gate gate, TrialSet baseline, TrialSet variant) {
    return switch (gate.kind()) {
      case MAX_REGRESSION -> ofPairs(gate, baseline, variant);
      case MAX -> ofValues(gate, variant, Scale.ofValue(gate.metric(), 1));
      case MIN -> ofValues(gate, variant, Scale.ofValue(gate.metric(), -1));
      case ANSWERS -> throw new IllegalArgumentException("a gate on answers has no estimate");
    };
  }

  /**
   * Sets a result against the earlier points of its series, by a prediction interval on their logs
   * with the variance pooled over all levels. Nothing is paired, so whatever drifts between runs
   * counts as noise or as a change.
   */
  static Gauge againstHistory(Metric metric, TrialSet set, Reference reference) {
    LostTrials lost = new LostTrials(0, set.lost().size());
    if (set.valid().isEmpty() || !reference.isEnough()) {
      return new Gauge(Scale.ofRegression(metric), Optional.empty(), 0, lost, null, null);
    }
    double value = set.geometricMean(set.valid());
    double[] latest = logs(reference.levels().getFirst());
    double squares =
        reference.levels().stream()
            .mapToDouble(level -> StatUtils.populationVariance(logs(level)) * level.size())
            .sum();
    Estimate gain =
        new Estimate(
            Math.log(value) - StatUtils.mean(latest),
            Math.sqrt(squares / reference.degreesOfFreedom() * (1 + 1.0 / latest.length)),
            reference.degreesOfFreedom(),
            reference.size());
    return new Gauge(
        Scale.ofRegression(metric),
        Optional.of(metric.higherIsBetter() ? gain.negated() : gain),
        0,
        lost,
        Math.exp(StatUtils.mean(latest)),
        value);
  }

  /**
   * A workload fails once it is shown to be worse at all. Among many statements some estimate will
   * pass the limit by chance, so a statement fails only if its whole interval is past the limit.
   */
  private static Gauge ofPairs(Gate gate, TrialSet baseline, TrialSet variant) {
    Scale scale = Scale.ofRegression(gate.metric());
    Pairing pairing = Pairing.of(baseline, variant);
    return new Gauge(
        scale,
        pairing.logRatio(gate.metric()).map(Estimate::negated),
        gate.statement() == null ? 0 : scale.to().applyAsDouble(gate.limit()),
        new LostTrials(baseline.lost().size(), variant.lost().size()),
        mean(pairing, gate.metric(), Pairing.Pair::baseline),
        mean(pairing, gate.metric(), Pairing.Pair::variant));
  }

  /** A valid trial that lacks the gate's metric is lost to the gate. */
  private static Gauge ofValues(Gate gate, TrialSet variant, Scale scale) {
    ToDoubleFunction<Trial> scaled =
        trial -> scale.to().applyAsDouble(TrialSet.value(trial, gate.metric()));
    double[] values =
        Stream.concat(
                variant.valid().stream(),
                variant.lost().stream().filter(_ -> gate.metric().is(Metric.Trait.OF_FAILURES)))
            .mapToDouble(scaled)
            .filter(Double::isFinite)
            .toArray();
    long lacking =
        variant.valid().stream()
            .mapToDouble(scaled)
            .filter(value -> !Double.isFinite(value))
            .count();
    return new Gauge(
        scale,
        values.length == 0 ? Optional.empty() : Optional.of(Estimate.of(values)),
        scale.to().applyAsDouble(gate.limit()),
        new LostTrials(0, variant.lost().size() + (int) lacking),
        null,
        null);
  }

  private static @Nullable Double mean(
      Pairing pairing, Metric metric, Function<Pairing.Pair, Trial> side) {
    double[] values =
        pairing
            .having(metric)
            .map(side)
            .mapToDouble(trial -> TrialSet.value(trial, metric))
            .toArray();
    return values.length == 0
        ? null
        : metric.hasGeometricMean() ? StatUtils.geometricMean(values) : StatUtils.mean(values);
  }

  private static double[] logs(List<Double> values) {
    return values.stream().mapToDouble(Math::log).toArray();
  }
}
