package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/**
 * The telemetry's reason why overlapping reads of the device could not have helped.
 *
 * @param gainedAnyway the side with asynchronous I/O was better, for some other reason
 */
public record IoFinding(Cause cause, boolean gainedAnyway) {
  public enum Cause {
    CACHED,
    INDEX_SCANS_ONLY,
    WORKLOAD_CPU_BOUND,
    HOST_CPU_BOUND,
    DEVICE_SATURATED;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }
}
