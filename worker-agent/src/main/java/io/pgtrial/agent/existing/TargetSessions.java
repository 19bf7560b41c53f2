package io.pgtrial.agent.existing;

import io.pgtrial.agent.config.TargetConfig;
import io.pgtrial.driver.jdbc.Endpoint;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends the agent's own sessions on a target, since a query goes on running there after its client
 * has gone. There are two means, so that a session ends even if its SQL has undone one of them: the
 * server watches each connection, and the agent or its watchdog ends the sessions by name.
 */
final class TargetSessions {
  /**
   * With these the server ends a session within a second of its client's death, or within a minute
   * of the loss of the client's host. Unlike a cancel, that cannot be caught.
   */
  private static final Map<String, String> WATCHED =
      Map.of(
          "client_connection_check_interval", "1s",
          "tcp_keepalives_idle", "30",
          "tcp_keepalives_interval", "10",
          "tcp_keepalives_count", "3");

  private static final String INVALID_VALUE = "22023";
  private static final Duration TIME_TO_END = Duration.ofSeconds(10);
  private static final Duration POLL = Duration.ofMillis(10);

  private TargetSessions() {}

  /** Returns the endpoint with sessions that have this name, and that the server watches. */
  static Endpoint tiedToTheAgent(Endpoint endpoint, String applicationName) throws SQLException {
    Endpoint named = endpoint.withParameter("ApplicationName", applicationName);
    try (var _ = named.with(WATCHED).connect()) {
      return named.with(WATCHED);
    } catch (SQLException e) {
      // A server on Windows cannot watch its connections.
      if (INVALID_VALUE.equals(e.getSQLState())) {
        return named;
      }
      throw e;
    }
  }

  /** Ends every session of an assignment, and throws unless all of them have gone. */
  static void endAll(TargetConfig target, String prefix) throws SQLException {
    Endpoint admin = target.admin();
    endAndAwait(admin, "starts_with(usename, ?)", prefix);
    // Each role ends its own sessions, since the administrator may have no right to.
    List<String> roles =
        admin.column(
            "SELECT usename FROM pg_catalog.pg_stat_activity WHERE starts_with(application_name, ?)",
            prefix);
    for (Endpoint login : target.logins()) {
      if (roles.contains(login.user())) {
        endAndAwait(login, "usename = SESSION_USER AND starts_with(application_name, ?)", prefix);
      }
    }
  }

  /**
   * Ends the other sessions that meet a condition on {@code pg_stat_activity}. Any that it cannot
   * end are left to {@link #endAll}.
   */
  static void end(Endpoint as, String condition, String parameter) {
    Uninterrupted.call(
        () -> {
          try {
            endAndAwait(as, condition, parameter);
            return true;
          } catch (SQLException _) {
            return false;
          }
        });
  }

  private static void endAndAwait(Endpoint as, String condition, String parameter)
      throws SQLException {
    // A role's defaults may switch to another role, which could not signal its sessions.
    Endpoint login = as.with(Map.of("role", "none"));
    String terminate =
        "SELECT pid, pg_catalog.pg_terminate_backend(pid) FROM pg_catalog.pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_catalog.pg_backend_pid() AND "
            + condition;
    Instant deadline = Instant.now().plus(TIME_TO_END);
    for (List<String> left = login.column(terminate, parameter);
        !left.isEmpty();
        left = login.column(terminate, parameter)) {
      if (Instant.now().isAfter(deadline)) {
        throw new SQLException(
            "the backends " + String.join(", ", left) + " did not obey pg_terminate_backend");
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }
}
