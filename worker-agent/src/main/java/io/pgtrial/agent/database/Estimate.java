package io.pgtrial.agent.database;

import io.pgtrial.driver.jdbc.Endpoint;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One thing that ANALYZE estimates.
 *
 * @param parent the table or index, or the schema of extended statistics
 * @param name of the column or of the extended statistics; empty for a count of rows
 * @param oid of the table, the index or the extended statistics
 * @param table the table whose rows it describes, with its schema
 * @param sampled whether that table is too large for ANALYZE to read all of it
 * @param state changes whenever the rows or the definition do; it means nothing in another database
 */
record Estimate(
    Kind kind, String parent, String name, long oid, String table, boolean sampled, String state) {
  /** What is estimated. */
  enum Kind {
    ROW_COUNT,
    COLUMN,
    EXTENDED
  }

  private static final String INVENTORY = Resource.sql("inventory");

  /**
   * A session publishes its counts of changed rows as it ends, which is a moment after its client
   * has gone. Before 15 they then pass through a collector, whose file may be half a second old.
   */
  private static final String AWAIT_COUNTS =
      """
      DO $$ BEGIN
        FOR attempt IN 1 .. 2000 LOOP
          EXIT WHEN NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user AND pid <> pg_backend_pid());
          PERFORM pg_sleep(0.005), pg_stat_clear_snapshot();
        END LOOP;
        PERFORM pg_sleep(0.6) WHERE current_setting('server_version_num')::int < 150000;
      END $$
      """;

  /**
   * Lists a database's estimates.
   *
   * @param countsAnalyze whether an ANALYZE changes their states too
   */
  static List<Estimate> in(Endpoint owner, boolean countsAnalyze) throws SQLException {
    try (Connection connection = owner.with(Map.of("search_path", "pg_catalog")).connect();
        Statement waiting = connection.createStatement();
        PreparedStatement query = connection.prepareStatement(INVENTORY)) {
      waiting.execute(AWAIT_COUNTS);
      query.setBoolean(1, countsAnalyze);
      List<Estimate> estimates = new ArrayList<>();
      for (ResultSet row = query.executeQuery(); row.next(); ) {
        estimates.add(
            new Estimate(
                Kind.valueOf(row.getString(1)),
                row.getString(2),
                row.getString(3),
                row.getLong(4),
                row.getString(5),
                row.getBoolean(6),
                row.getString(7)));
      }
      return estimates;
    }
  }

  /** Names the estimate alike in every build. */
  String key() {
    return kind + " " + parent + " " + name;
  }

  /** Is equal for two listings of one database exactly if nothing has changed the estimate. */
  String keyAndState() {
    return key() + " " + state;
  }
}
