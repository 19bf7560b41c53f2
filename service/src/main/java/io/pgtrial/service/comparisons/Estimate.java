package io.pgtrial.service.comparisons;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;
import org.springframework.util.ConcurrentLruCache;

/**
 * A mean and its uncertainty, for t intervals.
 *
 * @param count the observations behind it; the lesser number if there are two groups
 */
public record Estimate(double mean, double standardError, double degreesOfFreedom, int count) {
  static final int LEAST_FOR_AN_INTERVAL = 2;
  static final int LEAST_FOR_A_VERDICT = 3;
  private static final int MOST_WORTH_ADVISING = 10_000;

  private record Quantile(double degreesOfFreedom, double tail) {}

  /**
   * Quantiles are cached, since each takes a numerical search and a run asks for the same few again
   * and again.
   */
  private static final ConcurrentLruCache<Quantile, Double> QUANTILES =
      new ConcurrentLruCache<>(
          4096,
          wanted ->
              -new TDistribution(wanted.degreesOfFreedom())
                  .inverseCumulativeProbability(wanted.tail()));

  /** Estimates the mean of one or more values. */
  public static Estimate of(double[] values) {
    return new Estimate(
        StatUtils.mean(values),
        Math.sqrt(StatUtils.variance(values) / values.length),
        values.length - 1,
        values.length);
  }

  /** The difference between two independent means, with Welch's degrees of freedom. */
  Estimate minus(Estimate other) {
    double ours = standardError * standardError;
    double theirs = other.standardError * other.standardError;
    double freedom =
        ours + theirs == 0
            ? degreesOfFreedom + other.degreesOfFreedom
            : (ours + theirs)
                * (ours + theirs)
                / (ours * ours / degreesOfFreedom + theirs * theirs / other.degreesOfFreedom);
    return new Estimate(
        mean - other.mean, Math.sqrt(ours + theirs), freedom, Math.min(count, other.count));
  }

  Estimate negated() {
    return new Estimate(-mean, standardError, degreesOfFreedom, count);
  }

  public boolean hasInterval() {
    return count >= LEAST_FOR_AN_INTERVAL;
  }

  boolean allowsVerdict() {
    return count >= LEAST_FOR_A_VERDICT;
  }

  /** Returns the lower confidence bound, which the true mean lies below with this probability. */
  public double low(double tail) {
    return mean - reach(tail);
  }

  /** Returns the upper confidence bound, which the true mean lies above with this probability. */
  public double high(double tail) {
    return mean + reach(tail);
  }

  /**
   * How many observations would settle a question, if the mean and the spread stayed as they are.
   */
  Optional<Integer> countNeeded(Predicate<Estimate> settles) {
    return IntStream.iterate(
            count + 1,
            more -> hasInterval() && more <= MOST_WORTH_ADVISING,
            more -> more + 1 + more / 50)
        .filter(
            more ->
                settles.test(
                    new Estimate(
                        mean, standardError * Math.sqrt((double) count / more), more - 1, more)))
        .boxed()
        .findFirst();
  }

  private double reach(double tail) {
    return QUANTILES.get(new Quantile(degreesOfFreedom, tail)) * standardError;
  }
}
