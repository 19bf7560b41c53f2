package io.pgtrial.driver.jdbc;

import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Properties;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;

/** One connection of a {@link Wire}, which takes another if it has to end this one's backend. */
record Link(BaseConnection connection, QueryExecutor executor, RowFilter filter) {
  private static final Duration TIME_TO_END = Duration.ofSeconds(10);

  /** This waits by itself, since pg_terminate_backend can do so only from PostgreSQL 14. */
  private static final String END_AND_WAIT =
      """
      DO $$ BEGIN LOOP
        PERFORM pg_catalog.pg_terminate_backend(pid) FROM pg_catalog.pg_stat_activity WHERE pid = %s AND usename = SESSION_USER;
        EXIT WHEN NOT FOUND;
        PERFORM pg_catalog.pg_sleep(0.01), pg_catalog.pg_stat_clear_snapshot();
      END LOOP; END $$
      """;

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
    Link link = new Link(connection, executor, StreamFilter.install(executor));
    String dateStyle = endpoint.session().get("datestyle");
    if (dateStyle != null && !dateStyle.regionMatches(true, 0, "ISO", 0, 3)) {
      // The start-up packet has asked for ISO. The filter now hides any other style from pgjdbc.
      try {
        connection.execSQLUpdate("SET DateStyle = '" + connection.escapeString(dateStyle) + "'");
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    }
    return link;
  }

  /**
   * Ends this link's backend from another session, and waits until it has gone. A backend does not
   * notice by itself that its client has left.
   */
  void endBackend(Endpoint endpoint) throws SQLException {
    try (var other = endpoint.connect();
        Statement statement = other.createStatement()) {
      // Only the role that logged in may signal the backend.
      statement.execute("SET ROLE NONE; SET statement_timeout = " + TIME_TO_END.toMillis());
      statement.execute(END_AND_WAIT.formatted(executor.getBackendPID()));
    } catch (SQLException e) {
      throw new SQLException(
          "a statement ran past its statement_timeout, and its backend %s could not be ended: %s"
              .formatted(executor.getBackendPID(), e.getMessage()),
          "08006",
          e);
    }
  }
}
