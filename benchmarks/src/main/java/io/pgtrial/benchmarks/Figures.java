package io.pgtrial.benchmarks;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;

/** What one run of a load generator achieved, and what it cost. What does not apply is NaN. */
record Figures(double tps, double cpuMicrosEach, double lagMillis, double elapsedMillis) {
  static Figures of(Metrics metrics) {
    return new Figures(
        metrics.get(Metric.TPS).orElse(Double.NaN),
        1000
            * metrics.get(Metric.DRIVER_CPU_MS).orElseThrow()
            / (double) metrics.count(Metric.TRANSACTIONS),
        metrics.get(Metric.SCHEDULE_LAG_MEAN_MS).orElse(Double.NaN),
        metrics.get(Metric.ELAPSED_MS).orElseThrow());
  }
}
