package io.pgtrial.driver.answers;

import java.util.List;

/**
 * How a variant's answer differs from the baseline's.
 *
 * @param sentence says so by columns and counts, without a value
 * @param extent is equal for two differences that are as large as each other
 * @param rows some that only one side has, if rows were kept
 */
record Difference(Kind kind, String sentence, String extent, List<String> rows) {
  enum Kind {
    BROKEN,
    ERROR,
    COLUMNS,
    /**
     * The rows differ in their count, their values or their order, which a query plan can cause.
     */
    ROWS
  }

  Difference(Kind kind, String sentence) {
    this(kind, sentence, sentence, List.of());
  }
}
