package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/**
 * The stage that a run has reached. {@code completed} means that every trial was tried, not that
 * all were valid.
 */
public enum RunStatus {
  QUEUED,
  RUNNING,
  COMPLETED,
  FAILED,
  CANCELLED;

  public boolean ended() {
    return this != QUEUED && this != RUNNING;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
