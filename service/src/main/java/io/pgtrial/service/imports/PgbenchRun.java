package io.pgtrial.service.imports;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * What one run of pgbench printed.
 *
 * @param line where its summary begins
 * @param rate present if it was throttled
 * @param whyInvalid present if it did not run as it was meant to
 * @param figures its summary's values as printed, by which it is known again
 */
record PgbenchRun(
    int line,
    String workload,
    String scenario,
    int clients,
    @Nullable Double rate,
    @Nullable String serverVersion,
    Metrics metrics,
    @Nullable String whyInvalid,
    String figures) {
  /** Under a rate the tps only repeats that rate, and pgbench prints no percentiles. */
  Metric metric() {
    return rate == null ? Metric.TPS : Metric.LATENCY_MEAN_MS;
  }
}
