package io.pgtrial.driver.jdbc;

import java.util.List;
import java.util.Set;

/**
 * What one statement returned, in bounded space.
 *
 * @param command the first word of the server's command tag, such as {@code UPDATE}
 * @param count the rows that the statement returned or, if it returns none, changed
 * @param rows a fingerprint of the selected columns, row by row and in any order
 * @param order the same with each row's position
 * @param sample the selected columns of the first rows in the order of their text, if they were
 *     asked for
 */
public record ResultDigest(
    String command,
    long count,
    List<Column> columns,
    Fingerprint rows,
    Fingerprint order,
    List<String> sample) {
  public static final int SAMPLE_ROWS = 20;

  /**
   * A column with the OID of its type, and a fingerprint of its values in any order.
   *
   * @param sum of its integers, or of its timestamps in seconds; 0 for any other type
   * @param masked a hash of its values without the dates, times and UUIDs in them
   */
  public record Column(
      String name,
      int type,
      boolean selected,
      Fingerprint values,
      long nulls,
      double sum,
      long masked) {
    static final Set<Integer> INTEGERS = Set.of(20, 21, 23);
    static final Set<Integer> TIMESTAMPS = Set.of(1114, 1184);

    Column selected(boolean isSelected) {
      return new Column(name, type, isSelected, values, nulls, sum, masked);
    }

    public boolean isTimestamp() {
      return TIMESTAMPS.contains(type);
    }
  }
}
