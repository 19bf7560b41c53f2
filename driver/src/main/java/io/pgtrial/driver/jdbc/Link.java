package io.pgtrial.driver.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;

/** One connection of a {@link Wire}, which takes another if it has to end this one's backend. */
record Link(BaseConnection connection, QueryExecutor executor, RowFilter filter) {
  private static final Duration TIME_TO_END = Duration.ofSeconds(10);

  static Link open(Endpoint endpoint) throws SQLException {
    Properties properties = new Properties();

    // This mode leaves the choice between simple and extended to each call's flags.
    properties.setProperty("preferQueryMode", "extendedForPrepared");
    // After one timed operation the JDK keeps a socket non-blocking, and a read takes three calls.
    properties.setProperty("connectTimeout", "0");
    BaseConnection connection = endpoint.connect(properties).unwrap(BaseConnection.class);
    QueryExecutor executor = connection.getQueryExecutor();
    executor.setFlushCacheOnDdl(false);
    executor.setFlushCacheOnDeallocate(false);
    return new Link(connection, executor, StreamFilter.install(executor));
  }

  /**
   * Ends this link's backend from another session, and waits until it has gone. A backend does not
   * notice by itself that its client has left.
   */
  void endBackend(Endpoint endpoint) throws SQLException {
    try (var other = endpoint.connect();
        Statement settings = other.createStatement();
        PreparedStatement end =
            other.prepareStatement(
                "SELECT pg_catalog.pg_terminate_backend(pid, ?) FROM pg_catalog.pg_stat_activity WHERE pid = ? AND usename = SESSION_USER")) {
      // Only the role that logged in may signal the backend.
      settings.execute("SET statement_timeout = 0; SET ROLE NONE");
      end.setLong(1, TIME_TO_END.toMillis());
      end.setInt(2, executor.getBackendPID());
      ResultSet ended = end.executeQuery();
      if (ended.next() && !ended.getBoolean(1)) {
        throw new SQLException("it did not obey pg_terminate_backend");
      }
    } catch (SQLException e) {
      throw new SQLException(
          "a statement ran past its statement_timeout, and its backend %s could not be ended: %s"
              .formatted(executor.getBackendPID(), e.getMessage()),
          "08006",
          e);
    }
  }
}
