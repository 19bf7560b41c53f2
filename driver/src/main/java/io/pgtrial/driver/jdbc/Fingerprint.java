package io.pgtrial.driver.jdbc;

/**
 * A summary of many values, by which two results are compared without keeping either. It does not
 * depend on the order in which the values were added.
 *
 * @param exact a hash of all of the values
 * @param others a hash of those that are not floating-point numbers
 * @param floats a sum over the floating-point numbers, in which each counts by its relative change
 * @param tolerance how far rounding alone can move that sum
 */
public record Fingerprint(long exact, long others, double floats, double tolerance) {
  /**
   * The tolerance grows with the count of numbers. Past this size it could hide one number that has
   * really changed, so the numbers must then be equal.
   */
  private static final double MAX_TOLERANCE = 0.01;

  public boolean matches(Fingerprint other) {
    return exact == other.exact
        || (others == other.others
            && tolerance <= MAX_TOLERANCE
            && Math.abs(floats - other.floats) <= tolerance);
  }

  /** Scrambles two hashes into one, which depends on their order. This is SplitMix64's mixer. */
  static long mix(long first, long second) {
    long bits = (first + 1) * 0x9e3779b97f4a7c15L + second;
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }

  /** Collects values into a fingerprint. */
  static final class Builder {
    /**
     * A smaller number counts by its absolute change, since a sum that cancels out has no correct
     * digits.
     */
    private static final double SMALL = 1e-3;

    private long exact;
    private long others;
    private double floats;
    private double squaredTolerance;

    void add(long exactHash, long hashWithoutFloats) {
      exact += exactHash;
      others += hashWithoutFloats;
    }

    /**
     * Adds a number to the floating-point sum. A weight from 1 to 2 ties it to its place, and the
     * sine keeps 2 and 3 from adding up as 1 and 6 do.
     *
     * @param rounding the relative error that rounding may have caused in the number
     */
    void addFloat(double number, long place, double rounding) {
      double weight = 1 + (double) (place >>> 11) * 0x1p-53;
      double logarithm = Math.signum(number) * Math.log1p(Math.abs(number) / SMALL);
      floats += weight * (logarithm + Math.sin(logarithm) / 2);
      squaredTolerance += 9 * rounding * rounding;
    }

    Fingerprint build() {
      return new Fingerprint(exact, others, floats, Math.sqrt(squaredTolerance));
    }
  }
}
