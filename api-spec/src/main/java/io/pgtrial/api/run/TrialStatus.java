package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** How a trial ended. Only valid trials enter statistics. */
public enum TrialStatus {
  /** Not ended yet. Such a trial is in the warehouse, with its samples, but in no report. */
  RUNNING,
  VALID,
  /** Its evidence failed, or it was cut short. */
  INVALID,
  /** An error or a timeout. */
  FAILED,
  /** This host or build cannot run the variant. */
  UNSUPPORTED;

  @Override
  public String toString() {
    return Words.of(this);
  }
}
