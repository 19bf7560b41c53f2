package io.pgtrial.service.comparisons;

import io.pgtrial.api.run.Verdict;
import java.util.Optional;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;

/**
 * A t interval around the mean log ratio of paired measurements.
 *
 * @param mean of the log ratios, positive when the variant is better
 * @param deviation their sample standard deviation
 * @param pairs at least 2
 * @param comparisons how many intervals share the 5% error, each getting an equal part (Bonferroni)
 */
record Speedup(double mean, double deviation, int pairs, int comparisons) {
  static final int LEAST_PAIRS_FOR_AN_INTERVAL = 2;
  static final int LEAST_PAIRS_FOR_A_VERDICT = 3;

  private static final double ERROR = 0.05;
  private static final int MOST_PAIRS_WORTH_ADVISING = 10_000;

  static Speedup of(double[] logRatios, int comparisons) {
    return new Speedup(
        StatUtils.mean(logRatios),
        Math.sqrt(StatUtils.variance(logRatios)),
        logRatios.length,
        comparisons);
  }

  double low() {
    return Math.exp(mean - halfWidth());
  }

  double high() {
    return Math.exp(mean + halfWidth());
  }

  /** The margin is symmetric in the ratio: 5% reaches from 1/1.05 to 1.05. */
  Verdict verdict(double margin) {
    if (pairs < LEAST_PAIRS_FOR_A_VERDICT) {
      return Verdict.INCONCLUSIVE;
    }
    double halfWidth = halfWidth();
    if (Math.abs(mean) + halfWidth <= Math.log1p(margin)) {
      return Verdict.EQUIVALENT;
    }
    if (Math.abs(mean) > halfWidth) {
      return mean > 0 ? Verdict.BETTER : Verdict.WORSE;
    }
    return Verdict.INCONCLUSIVE;
  }

  /** How many pairs would give a verdict if the mean and the deviation stayed as they are. */
  Optional<Integer> pairsNeeded(double margin) {
    return IntStream.iterate(
            pairs + 1, more -> more <= MOST_PAIRS_WORTH_ADVISING, more -> more + 1 + more / 50)
        .filter(
            more ->
                new Speedup(mean, deviation, more, comparisons).verdict(margin)
                    != Verdict.INCONCLUSIVE)
        .boxed()
        .findFirst();
  }

  private double halfWidth() {
    double quantile =
        new TDistribution(pairs - 1.0).inverseCumulativeProbability(1 - ERROR / comparisons / 2);
    return quantile * deviation / Math.sqrt(pairs);
  }
}
