package io.pgtrial.service.runs;

import io.pgtrial.api.Words;
import io.pgtrial.api.run.RunStatus;

/** Why a run is ended before its last trial. */
enum StopCause {
  CANCELLED(RunStatus.CANCELLED, "the run was cancelled"),
  TIMEOUT(RunStatus.FAILED, "the run did not finish within the plan's timeout");

  final RunStatus status;
  final String reason;

  StopCause(RunStatus status, String reason) {
    this.status = status;
    this.reason = reason;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
