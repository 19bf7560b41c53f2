package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Cache;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Scenario;
import java.util.ArrayList;
import java.util.List;

/** Derives a trial's {@link Evidence#flags} from what was measured around it. */
final class Flags {
  /**
   * A host is busy if more than this share of all cores' time goes to other processes, or to other
   * guests of the hypervisor.
   */
  private static final double MAX_FOREIGN_SHARE = 0.2;

  /** Less foreign CPU time than this could be an artefact of the kernel's ticks. */
  private static final double LEAST_FOREIGN_MILLIS = 25;

  private static final double MAX_THROTTLED_SHARE = 0.02;
  private static final long LEAST_JUDGED_BYTES = 4 << 20;

  /**
   * No drive completes a read faster than this, although a RAM disk or a controller's cache does.
   */
  private static final double LEAST_REAL_AWAIT_MILLIS = 0.008;

  /**
   * A disk is flagged if its emulator answered late by more than this share of the asked latency.
   */
  private static final double MAX_LATE_SHARE = 0.25;

  private Flags() {}

  static boolean wasLate(TrialDisk disk) {
    return disk.lateMs() != null && disk.lateMs() > MAX_LATE_SHARE * disk.asked().latencyMs();
  }

  static List<String> of(Metrics metrics, Scenario scenario, PageCache.Residency residency) {
    List<String> flags = new ArrayList<>();
    if (scenario.cache() == Cache.COLD
        && EvidenceCheck.wrongCache(Cache.COLD, residency.fraction()).isPresent()) {
      flags.add(Evidence.NOT_COLD);
    }
    if (scenario.dataset().reset() == Dataset.Reset.NEVER) {
      flags.add(Evidence.NOT_RESET);
    }
    double foreign =
        metrics.get(Metric.OTHER_CPU_FRACTION).orElse(0.0)
            + metrics.get(Metric.STEAL_FRACTION).orElse(0.0);
    if ((foreign - MAX_FOREIGN_SHARE) * metrics.get(Metric.ELAPSED_MS).orElse(0.0)
        > LEAST_FOREIGN_MILLIS) {
      flags.add(Evidence.HOST_BUSY);
    }
    if (metrics.get(Metric.CPU_THROTTLED_MS).orElse(0.0)
        > MAX_THROTTLED_SHARE * metrics.get(Metric.ELAPSED_MS).orElse(0.0)) {
      flags.add(Evidence.CPU_THROTTLED);
    }
    if (scenario.cache() == Cache.COLD
        && bypassedDevice(metrics, requireNonNullElse(residency.bytes(), 0L))) {
      flags.add(Evidence.DEVICE_BYPASSED);
    }
    if (metrics.count(Metric.PARALLEL_WORKERS_LAUNCHED)
        < metrics.count(Metric.PARALLEL_WORKERS_PLANNED)) {
      flags.add(Evidence.WORKERS_NOT_LAUNCHED);
    }
    return flags;
  }

  /**
   * Whether the device read too little for a cold trial. At most the dataset's size is expected,
   * since a page that is read twice comes from the device once.
   */
  private static boolean bypassedDevice(Metrics metrics, long datasetBytes) {
    long expected = Math.min(metrics.count(Metric.READ_BYTES), datasetBytes);
    return expected >= LEAST_JUDGED_BYTES
        && (metrics
                .get(Metric.DEVICE_READ_BYTES)
                .filter(bytes -> bytes < LEAST_JUDGED_BYTES / 4.0)
                .isPresent()
            || metrics
                .get(Metric.DEVICE_AWAIT_MS)
                .filter(await -> await < LEAST_REAL_AWAIT_MILLIS)
                .isPresent());
  }
}
