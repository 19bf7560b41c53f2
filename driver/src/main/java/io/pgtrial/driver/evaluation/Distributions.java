package io.pgtrial.driver.evaluation;

/**
 * pgbench's random distributions. Each takes a count of values, and returns one from 0 to {@code
 * count - 1}.
 */
final class Distributions {
  private static final double MIN_GAUSSIAN = 2.0;
  private static final double MIN_ZIPFIAN = 1.001;
  private static final double MAX_ZIPFIAN = 1000;

  private Distributions() {}

  /** How many values there are from {@code min} to {@code max}. */
  static long count(long min, long max) {
    if (min > max) {
      throw new EvaluationError("the range of a random function is empty: " + min + " to " + max);
    }
    long count = max - min + 1;
    if (count <= 0) {
      throw new EvaluationError("the range of a random function is too large");
    }
    return count;
  }

  /** Samples by inverting the truncated distribution's CDF. */
  static long exponential(Prng random, long count, double parameter) {
    if (!(parameter > 0)) {
      throw new EvaluationError("the exponential parameter must be above 0, not " + parameter);
    }
    double floor = Math.exp(-parameter);
    double share = -Math.log(floor + (1 - floor) * (1 - random.nextDouble())) / parameter;
    return (long) ((double) count * share);
  }

  /**
   * Samples by the Box-Muller transform, drawing again while the value is more than {@code
   * parameter} deviations out.
   */
  static long gaussian(Prng random, long count, double parameter) {
    if (!(parameter >= MIN_GAUSSIAN)) {
      throw new EvaluationError("the gaussian parameter must be at least 2, not " + parameter);
    }
    while (true) {
      double radius = Math.sqrt(-2 * Math.log(1 - random.nextDouble()));
      double normal = radius * Math.sin(2 * Math.PI * (1 - random.nextDouble()));
      if (normal >= -parameter && normal < parameter) {
        return (long) ((double) count * ((normal + parameter) / (2 * parameter)));
      }
    }
  }

  /** Samples by Devroye's rejection method. */
  static long zipfian(Prng random, long count, double parameter) {
    if (!(parameter >= MIN_ZIPFIAN && parameter <= MAX_ZIPFIAN)) {
      throw new EvaluationError(
          "the zipfian parameter must be from 1.001 to 1000, not " + parameter);
    }
    double exponent = parameter - 1;
    double bound = Math.pow(2, exponent);
    while (count > 1) {
      double rank = Math.floor(Math.pow(random.nextDouble(), -1 / exponent));
      double ratio = Math.pow(1 + 1 / rank, exponent);
      if (random.nextDouble() * rank * (ratio - 1) / (bound - 1) <= ratio / bound
          && rank <= (double) count) {
        return (long) rank - 1;
      }
    }
    return 0;
  }
}
