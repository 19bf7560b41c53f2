package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** What the interval of a speedup says. */
public enum Verdict {
  BETTER,
  WORSE,
  EQUIVALENT,
  INCONCLUSIVE;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
