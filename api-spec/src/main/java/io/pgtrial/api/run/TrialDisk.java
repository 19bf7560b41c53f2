package io.pgtrial.api.run;

import org.jspecify.annotations.Nullable;

/**
 * The emulated disk under a trial's data.
 *
 * @param name such as {@code gp3} or {@code 1ms-3000iops}
 * @param delivered what the agent measured on the disk before the run's first trial
 * @param readAhead in bytes
 * @param lateMs how much later than calibrated the emulator answered during the trial, on average;
 *     absent if the trial hardly used the disk
 */
public record TrialDisk(
    String name, Speed asked, Speed delivered, long readAhead, @Nullable Double lateMs) {
  /**
   * A disk's latencies, and its limits where it has any.
   *
   * @param throughput in bytes a second
   */
  public record Speed(
      double latencyMs, double writeLatencyMs, @Nullable Long iops, @Nullable Long throughput) {}
}
