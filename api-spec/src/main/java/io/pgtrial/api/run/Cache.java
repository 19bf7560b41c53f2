package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** The state of the page cache that a trial starts from. */
public enum Cache {
  COLD,
  WARM,
  KEEP;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
