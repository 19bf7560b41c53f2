package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** What an ended run means for whoever started it. */
public enum Outcome {
  PASSED(0),
  FAILED(1),
  INCONCLUSIVE(3),
  ERROR(4);

  private final int exitCode;

  Outcome(int exitCode) {
    this.exitCode = exitCode;
  }

  public int exitCode() {
    return exitCode;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
