package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** How a trial ended. Only valid trials enter statistics. */
public enum TrialStatus {
  /** The trial has not ended. It is in the warehouse with its samples, but in no report. */
  RUNNING,
  VALID,
  /** The trial failed a validity check, or was cut short. */
  INVALID,
  /** The trial ended in an error or a timeout. */
  FAILED,
  /** This host or build cannot run the variant. */
  UNSUPPORTED;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
