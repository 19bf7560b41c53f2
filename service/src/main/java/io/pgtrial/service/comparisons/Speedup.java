package io.pgtrial.service.comparisons;

import io.pgtrial.api.run.Verdict;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A two-sided t interval around a mean log ratio, which is positive when the variant is better.
 *
 * @param error the chance that the interval misses: this comparison's share of the 5%
 */
record Speedup(Estimate logRatio, double error) {
  /** The family-wise error rate of a scenario's verdicts, and of a run's gates. */
  static final double ERROR = 0.05;

  /** Ratios are clamped to this, since with two pairs a bound can overflow a double. */
  private static final double LARGEST_RATIO = 1e9;

  double value() {
    return ratio(logRatio.mean());
  }

  @Nullable Double low() {
    return logRatio.hasInterval() ? ratio(logRatio.low(error / 2)) : null;
  }

  @Nullable Double high() {
    return logRatio.hasInterval() ? ratio(logRatio.high(error / 2)) : null;
  }

  /** The margin is symmetric in the ratio: 5% reaches from 1/1.05 to 1.05. */
  Verdict verdict(double margin) {
    if (!logRatio.allowsVerdict()) {
      return Verdict.INCONCLUSIVE;
    }
    double low = logRatio.low(error / 2);
    double high = logRatio.high(error / 2);
    if (Math.max(-low, high) <= Math.log1p(margin)) {
      return Verdict.EQUIVALENT;
    }
    return low > 0 ? Verdict.BETTER : high < 0 ? Verdict.WORSE : Verdict.INCONCLUSIVE;
  }

  /** Estimates how many pairs would settle an inconclusive verdict. */
  Optional<Integer> pairsNeeded(double margin) {
    return verdict(margin) == Verdict.INCONCLUSIVE
        ? logRatio.countNeeded(
            more -> new Speedup(more, error).verdict(margin) != Verdict.INCONCLUSIVE)
        : Optional.empty();
  }

  private static double ratio(double log) {
    return Math.clamp(Math.exp(log), 1 / LARGEST_RATIO, LARGEST_RATIO);
  }
}
