package io.pgtrial.driver.answers;

import io.pgtrial.driver.jdbc.ResultDigest;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.Set;

/**
 * What the baseline has answered in one column, over all of its executions. A column whose values
 * never repeat still has things that do: its count of NULLs, about how large its values are, what
 * stands beside the times and UUIDs in them, and that they change at all.
 */
final class Sightings {
  /** A variant's values may lie this many times the baseline's own range outside that range. */
  private static final int RANGES = 10;

  /** The sides answer at different times, though not this far apart. */
  private static final long CLOCK_SLACK_SECONDS = 3600;

  private final Set<Long> values = new HashSet<>();
  private final Set<Long> nulls = new HashSet<>();
  private final Set<Long> masked = new HashSet<>();
  private final DoubleSummaryStatistics sums = new DoubleSummaryStatistics();

  void add(ResultDigest.Column column) {
    values.add(column.values().exact());
    nulls.add(column.nulls());
    masked.add(column.masked());
    sums.accept(column.sum());
  }

  /**
   * Whether nearly every execution has had values of its own, as with a clock or a generated key.
   */
  boolean keepsChanging() {
    return values.size() > 1 && 2L * values.size() > sums.getCount();
  }

  /**
   * Whether a variant's column is unlike all that the baseline has shown. A stored integer may be
   * higher, since a sequence that skips ahead does no harm.
   */
  boolean rulesOut(ResultDigest.Column column, long rows, boolean isStored) {
    if (values.size() > 1 && masked.size() == 1 && !masked.contains(column.masked())) {
      return true;
    }
    double slack =
        RANGES * (sums.getMax() - sums.getMin())
            + (double) (column.isTimestamp() ? CLOCK_SLACK_SECONDS * rows : 0);
    return keepsChanging()
        && ((nulls.size() == 1 && !nulls.contains(column.nulls()))
            || ((column.isTimestamp() || isStored) && column.sum() < sums.getMin() - slack)
            || (column.isTimestamp() && column.sum() > sums.getMax() + slack));
  }
}
