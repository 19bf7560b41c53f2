package io.pgtrial.driver.keys;

/** A key's value that the dump lacks, with the step that first uses it. */
final class Mention {
  final String value;
  int position;
  int lastPosition;
  final int session;

  /** The other values of the statements that use the key. */
  final Traits traits = new Traits();

  /** Whether the catalog ties the value to its key, so that it is no guess. */
  final boolean isDeclared;

  boolean isMatched;

  Mention(String value, int position, int session, boolean isDeclared) {
    this.isDeclared = isDeclared;
    this.value = value;
    this.position = position;
    this.session = session;
  }
}
