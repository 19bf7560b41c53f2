package io.pgtrial.agent.telemetry;

import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.time.Duration;

/**
 * One kind of counter, for one trial. A trial that restarts for each execution calls the hooks each
 * time, and the results add up.
 */
interface TelemetrySource {
  /** Takes the starting reading. It may be called more than once, and the last call counts. */
  default void before(Probe probe) throws SQLException {}

  /**
   * Polls while the driver measures, so it must be cheap.
   *
   * @param interval the time that this poll stands for; zero for a warm-up, which must not count
   */
  default void during(Probe probe, Duration interval) throws SQLException {}

  default void after(Probe probe) throws SQLException {}

  /** Returns the metrics, leaving out any that this server or host cannot provide. */
  default Metrics metrics() {
    return Metrics.NONE;
  }
}
