package io.pgtrial.service.imports;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * What one run of pgbench printed.
 *
 * @param line where its summary begins
 * @param workload the names of its scripts' files
 * @param scripts their paths as printed, and their weights if those differ
 * @param rate present if it was throttled, and the rate is known or can be told from its tps
 * @param whyInvalid present if it did not run as it was meant to
 * @param figures its summary's values as printed, by which it is known again
 */
record PgbenchRun(
    int line,
    String workload,
    String scripts,
    String scenario,
    int clients,
    boolean throttled,
    @Nullable Double rate,
    @Nullable String serverVersion,
    Metrics metrics,
    @Nullable String whyInvalid,
    String figures) {
  /**
   * Returns the primary metric. A throttled run uses the mean latency, since its tps only repeats
   * the rate and pgbench prints no percentiles.
   */
  Metric metric() {
    return throttled ? Metric.LATENCY_MEAN_MS : Metric.TPS;
  }
}
