package io.pgtrial.driver.jdbc;

import java.util.List;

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

  /** A column with the OID of its type, and a fingerprint of its values in any order. */
  public record Column(String name, int type, boolean selected, Fingerprint values) {}
}
