package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/**
 * A {@link Verdict}, or that a statement fails on the variant and not on the baseline. The worst
 * comes first.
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
