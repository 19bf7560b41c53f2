package io.pgtrial.agent.telemetry;

import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.time.Duration;

/**
 * One kind of counter, for one trial. A trial that restarts for each execution calls the hooks each
 * time, and the results add up.
 */
interface TelemetrySource {
  /** May be called more than once; the last call counts. */
  default void before(Probe probe) throws SQLException {}

  /**
   * Called while the driver measures, so it must be cheap.
   *
   * @param interval the time that this look stands for; zero for a rehearsal, which must not count
   */
  default void during(Probe probe, Duration interval) throws SQLException {}

  default void after(Probe probe) throws SQLException {}

  /** Nothing for what this server or host cannot tell. */
  default Metrics metrics() {
    return Metrics.NONE;
  }
}
