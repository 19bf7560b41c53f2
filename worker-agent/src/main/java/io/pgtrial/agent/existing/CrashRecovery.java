package io.pgtrial.agent.existing;

import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.Processes;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;

/** Tells whether a server is recovering from a crash, by how it refuses a connection. */
final class CrashRecovery {
  private static final String CANNOT_CONNECT_NOW = "57P03";
  private static final Duration POLL = Duration.ofMillis(50);

  private CrashRecovery() {}

  static boolean isUnderWay(Endpoint server) {
    try (var _ = server.connect()) {
      return false;
    } catch (SQLException e) {
      return CANNOT_CONNECT_NOW.equals(e.getSQLState())
          && !String.valueOf(e.getMessage()).contains("shutting down");
    }
  }

  /** Waits for any recovery to end, up to the limit. A stop command could hang if it met one. */
  static void awaitEnd(Endpoint server, Duration limit) {
    Instant deadline = Instant.now().plus(limit);
    try {
      while (isUnderWay(server) && Instant.now().isBefore(deadline)) {
        Thread.sleep(POLL);
      }
    } catch (InterruptedException e) {
      throw Processes.interrupted(e);
    }
  }
}
