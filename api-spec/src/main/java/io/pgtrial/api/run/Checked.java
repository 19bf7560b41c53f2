package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** What the check of answers found for one statement with one list of values. */
public enum Checked {
  /** The variant fails where the baseline works. */
  BROKEN,
  DIFFERENT,
  /** The answers differ, but only describe the server. */
  SERVER,
  /** The variant agreed in everything that the baseline keeps steady. */
  SAME,
  /** The baseline answers otherwise each time in every column. */
  NO_STEADY_COLUMN,
  /** The baseline itself gives other rows under another query plan. */
  DEPENDS_ON_PLAN,
  FAILS_ON_BASELINE,
  /** It is a write that found no row, so its constraints and triggers had nothing to do. */
  CHANGED_NO_ROW,
  /** It is a write whose rows could not be read back, for want of a privilege or of time. */
  STORED_ROWS_UNREAD,
  /** It cannot run in the transaction that would undo it, as VACUUM cannot. */
  NEEDS_OWN_TRANSACTION,
  /** The check itself could not be completed. */
  NOT_CHECKED;

  public boolean differs() {
    return this == BROKEN || this == DIFFERENT;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
