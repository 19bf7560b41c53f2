package io.pgtrial.driver.keys;

/**
 * A source of generated keys: a sequence, or a column of UUIDs.
 *
 * @param name is the sequence's qualified name, or else that of the column
 * @param increment is 0 for UUIDs
 * @param next is the value that the dump's sequence gives next
 */
record Key(String name, long increment, long next) {
  /** A column, with its table's qualified and quoted name. */
  record Column(String table, String name) {}

  boolean isSequence() {
    return increment != 0;
  }
}
