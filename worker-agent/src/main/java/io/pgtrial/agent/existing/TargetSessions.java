package io.pgtrial.agent.existing;

import io.pgtrial.driver.jdbc.Endpoint;
import java.sql.SQLException;
import java.util.List;

/**
 * Ends the agent's own sessions on a target, since a query goes on running there after its client
 * has gone.
 */
final class TargetSessions {
  private TargetSessions() {}

  /** Ends the other sessions that meet a condition on {@code pg_stat_activity}. */
  static void end(Endpoint as, String condition, String parameter) {
    Uninterrupted.call(
        () -> {
          try {
            return as.column(
                "SELECT pg_catalog.pg_terminate_backend(pid) FROM pg_catalog.pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_catalog.pg_backend_pid() AND "
                    + condition,
                parameter);
          } catch (SQLException _) {
            // The server is down, so its sessions have ended too.
            return List.of();
          }
        });
  }
}
