package io.pgtrial.agent.existing;

import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.Processes;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;

/** What a server is doing, judged by how it answers a connection. */
enum ServerState {
  /** A refusal counts as an answer, unless it says that the server is starting or stopping. */
  UP,
  /**
   * The server is starting or recovering from a crash. A stop command could hang if it met that.
   */
  RECOVERING,
  DOWN;

  private static final String CANNOT_CONNECT_NOW = "57P03";
  private static final Duration POLL = Duration.ofMillis(50);

  static ServerState of(Endpoint server) {
    try (var _ = server.connect()) {
      return UP;
    } catch (SQLException e) {
      if (CANNOT_CONNECT_NOW.equals(e.getSQLState())
          && !String.valueOf(e.getMessage()).contains("shutting down")) {
        return RECOVERING;
      }
      return String.valueOf(e.getSQLState()).matches("08.*|57P0.*") ? DOWN : UP;
    }
  }

  /** Waits up to the limit for a wanted state, and returns whether it came. */
  static boolean await(Endpoint server, Predicate<ServerState> wanted, Duration limit) {
    Instant deadline = Instant.now().plus(limit);
    try {
      while (!wanted.test(of(server))) {
        if (Instant.now().isAfter(deadline)) {
          return false;
        }
        Thread.sleep(POLL);
      }
      return true;
    } catch (InterruptedException e) {
      throw Processes.interrupted(e);
    }
  }

  static void awaitRecovery(Endpoint server, Duration limit) {
    await(server, state -> state != RECOVERING, limit);
  }
}
