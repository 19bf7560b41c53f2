package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/**
 * A {@link Verdict}, or {@code broken} for a statement that fails on the variant only. The
 * constants are ordered worst first.
 */
public enum StatementVerdict {
  BROKEN,
  WORSE,
  INCONCLUSIVE,
  EQUIVALENT,
  BETTER;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
