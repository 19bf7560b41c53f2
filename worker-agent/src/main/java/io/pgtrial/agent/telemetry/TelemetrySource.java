package io.pgtrial.agent.telemetry;

import io.pgtrial.api.Metrics;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * One kind of counter, for one trial. The hooks get a superuser's connection, since the workload's
 * role may not read everything. A trial that restarts for each execution calls them each time.
 */
interface TelemetrySource {
  void before(Connection admin) throws SQLException;

  default void eachSecond(Connection admin) throws SQLException {}

  void after(Connection admin) throws SQLException;

  /** What it found between all pairs of hooks; nothing where this server cannot tell. */
  Metrics metrics();
}
