package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** The key that gives the limit. */
public enum GateKind {
  MAX_REGRESSION,
  MAX,
  MIN,
  /** The variant must return what the baseline does, and fail in no query that works there. */
  ANSWERS;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
