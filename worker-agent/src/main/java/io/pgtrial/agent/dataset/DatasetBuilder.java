package io.pgtrial.agent.dataset;

import io.pgtrial.agent.testbed.DataFiles;
import io.pgtrial.agent.testbed.Target;
import io.pgtrial.api.internal.SetupSessions;
import io.pgtrial.api.plan.Dataset;
import io.pgtrial.api.script.Protocol;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.postgres.Cluster;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;

/** Fills a new cluster with a dataset. */
public final class DatasetBuilder {
  /**
   * The same for every variant, so that variants can share a dataset. A build that is cut short is
   * thrown away, so nothing needs to be durable; and with no old WAL kept, there is less to copy.
   */
  static final Map<String, String> SETTINGS =
      Map.of(
          "fsync", "off",
          "full_page_writes", "off",
          "wal_level", "minimal",
          "max_wal_senders", "0",
          "wal_recycle", "off",
          "autovacuum", "off",
          "maintenance_work_mem", "256MB",
          "max_locks_per_transaction", "1024");

  private static final int QUOTED_LENGTH = 120;

  private DatasetBuilder() {}

  /** Creates the workload's role, and makes it the owner of the trial database, old or new. */
  static void admitWorkload(Cluster cluster, Logins logins) throws IOException, SQLException {
    try (Target target = logins.start(cluster, SETTINGS);
        Connection admin = target.admin().connect();
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE ROLE trial LOGIN");
      boolean exists =
          statement.executeQuery("SELECT FROM pg_database WHERE datname = 'trial'").next();
      statement.execute(
          exists ? "ALTER DATABASE trial OWNER TO trial" : "CREATE DATABASE trial OWNER trial");
      statement.execute("REVOKE CONNECT ON DATABASE postgres, template1 FROM PUBLIC");
      // Stretching protects weak passwords. These are 256 random bits, and it slows every
      // connection.
      statement.execute(
          "SELECT set_config(name, '1', false) FROM pg_settings WHERE name = 'scram_iterations'");
      PGConnection quoting = admin.unwrap(PGConnection.class);
      statement.execute(
          "ALTER ROLE trial PASSWORD '" + quoting.escapeLiteral(logins.workloadPassword()) + "'");
      statement.execute(
          "ALTER ROLE postgres PASSWORD '" + quoting.escapeLiteral(logins.adminPassword()) + "'");
      statement.execute("VACUUM (FREEZE, ANALYZE)");
    }
  }

  /** Runs the dataset's statements, and returns the paths of the relations that they made. */
  public static List<String> fill(Endpoint workload, Dataset dataset) throws SQLException {
    List<List<String>> sessions = SetupSessions.split(dataset.setup());
    for (List<String> statements : sessions.subList(0, sessions.size() - 1)) {
      try (Wire wire = Wire.open(workload, Protocol.SIMPLE)) {
        runSession(wire, statements);
      }
    }
    try (Wire wire = Wire.open(workload, Protocol.SIMPLE)) {
      runSession(wire, sessions.getLast());
      run(wire, dataset.prepare().statement().stream().toList());
      run(wire, dataset.afterPrepare());

      return DataFiles.relationPaths(wire);
    }
  }

  /**
   * Discarding drops the session's temporary tables and locks now, and not some time after it is
   * closed.
   */
  private static void runSession(Wire wire, List<String> statements) throws SQLException {
    run(wire, statements);
    if (wire.inTransaction()) {
      throw new SQLException("it, or one of its files, ends inside a transaction; add COMMIT");
    }
    wire.execute("DISCARD ALL");
  }

  private static void run(Wire wire, List<String> statements) throws SQLException {
    for (String statement : statements) {
      try {
        wire.execute(statement);
      } catch (SQLException e) {
        String line = statement.strip().replaceAll("\\s+", " ");
        String quoted =
            line.length() > QUOTED_LENGTH ? line.substring(0, QUOTED_LENGTH) + "..." : line;
        throw new SQLException(e.getMessage() + "\n  Statement: " + quoted, e);
      }
    }
  }
}
