package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** How a variant's answer compares with the baseline's. */
public enum Sameness {
  /** It agreed in everything that the baseline keeps steady. */
  SAME,
  DIFFERENT,
  /** No column was steady, or the baseline itself gives other rows under another query plan. */
  UNSTABLE,
  /**
   * It could not run on the baseline, or it is a write that changed no row or whose rows could not
   * be read.
   */
  UNTESTED,
  /** It differs, but only describes the server, as {@code version()} does. */
  SERVER;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
