package io.pgtrial.agent.telemetry;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Polls the number of asynchronous reads in flight. Under io_uring, only {@code pg_aios} shows
 * them, and no wait event does.
 */
final class AioDepth implements TelemetrySource {
  private double depthNanos;
  private long nanos;
  private long deepest;

  @Override
  public void during(Probe probe, Duration interval) throws SQLException {
    Optional<JsonNode> row =
        probe.row("SELECT count(*) AS depth FROM pg_aios WHERE state = 'SUBMITTED'");
    if (row.isPresent() && interval.isPositive()) {
      long depth = row.get().get("depth").asLong();
      depthNanos += (double) depth * (double) interval.toNanos();
      nanos += interval.toNanos();
      deepest = Math.max(deepest, depth);
    }
  }

  @Override
  public Metrics metrics() {
    return nanos == 0
        ? Metrics.NONE
        : Metrics.NONE
            .with(Metric.AIO_DEPTH_MEAN, depthNanos / (double) nanos)
            .with(Metric.AIO_DEPTH_MAX, deepest);
  }
}
