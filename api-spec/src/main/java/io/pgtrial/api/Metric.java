package io.pgtrial.api;

import java.util.EnumSet;
import java.util.Set;

/** What a trial measures. The unit is in the name. */
public enum Metric {
  ELAPSED_MS,
  TPS,
  LATENCY_MEAN_MS,
  LATENCY_P50_MS,
  LATENCY_P90_MS,
  LATENCY_P95_MS,
  LATENCY_P99_MS,
  LATENCY_P999_MS,
  LATENCY_MAX_MS,
  TRANSACTIONS,
  FAILED_TRANSACTIONS,
  SERIALIZATION_FAILURES,
  DEADLOCK_FAILURES,
  RETRIED_TRANSACTIONS,
  RETRIES,
  SKIPPED_TRANSACTIONS,
  LATE_TRANSACTIONS,
  SERVICE_TIME_MEAN_MS,
  SERVICE_TIME_P50_MS,
  SERVICE_TIME_P99_MS,
  SERVICE_TIME_MAX_MS,
  SCHEDULE_LAG_MEAN_MS,
  SCHEDULE_LAG_P50_MS,
  SCHEDULE_LAG_P99_MS,
  SCHEDULE_LAG_MAX_MS,
  LOAD_DROP_MS,
  LOAD_CREATE_MS,
  LOAD_GENERATE_MS,
  LOAD_VACUUM_MS,
  LOAD_KEYS_MS,
  DRIVER_CPU_MS,
  DRIVER_GC_MS,
  READ_BYTES;

  /** The metrics that a verdict can rest on. */
  public static Set<Metric> comparable() {
    return EnumSet.range(ELAPSED_MS, LATENCY_MAX_MS);
  }

  public boolean higherIsBetter() {
    return this == TPS;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
