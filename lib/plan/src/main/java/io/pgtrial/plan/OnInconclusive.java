package io.pgtrial.plan;

import io.pgtrial.api.Words;

/** What an inconclusive gate means for its run. */
public enum OnInconclusive {
  FAIL,
  PASS;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
