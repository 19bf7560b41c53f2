package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** How a variant's answer compares with the baseline's. */
public enum Sameness {
  SAME,
  DIFFERENT,
  /** The query may rightly answer otherwise each time, as one with now() or random() does. */
  UNSTABLE;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
