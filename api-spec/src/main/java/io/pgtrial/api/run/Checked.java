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
  /** It fails with one SQLSTATE on both sides, and the log shows it failing in production too. */
  FAILS_AS_LOGGED,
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
  /** In a replay, it did not end on the baseline as it did in production. */
  DIVERGED,
  /** In a replay, a setting that its session had in production could not be made. */
  LACKS_A_SETTING,
  /** In a replay whose dump does not fit its log, it returned or changed no row. */
  FOUND_NO_ROW,
  /** It looks up an OID of production's, which in each restored database means something else. */
  NAMES_AN_OID,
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
