package io.pgtrial.api.run;

import java.util.List;

/**
 * The rows that a query returned, in a form that ignores their order and the last digits of
 * floating-point numbers.
 *
 * @param rows returned or, if none were, changed
 * @param hash of all that is not a floating-point number
 * @param floats a sum over the floating-point numbers, in which each counts by its relative change
 * @param tolerance how far rounding alone can move that sum
 * @param sample the first rows in the order of their text; empty unless the agent may send rows
 */
public record Digest(long rows, String hash, double floats, double tolerance, List<String> sample) {
  public static final int SAMPLE_ROWS = 20;

  public boolean matches(Digest other) {
    return rows == other.rows
        && hash.equals(other.hash)
        && Math.abs(floats - other.floats) <= Math.max(tolerance, other.tolerance);
  }
}
