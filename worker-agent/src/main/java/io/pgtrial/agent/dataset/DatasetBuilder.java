package io.pgtrial.agent.dataset;

import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.postgres.Cluster;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.postgresql.PGConnection;

/** Readies a new or imported cluster for a dataset. */
public final class DatasetBuilder {
  /**
   * Every variant builds with these settings, so that variants can share a dataset. A build that is
   * cut short is thrown away, so nothing needs to be durable, and keeping no old WAL leaves less to
   * copy.
   */
  public static final Map<String, String> SETTINGS =
      Map.of(
          "fsync", "off",
          "full_page_writes", "off",
          "wal_level", "minimal",
          "max_wal_senders", "0",
          "wal_recycle", "off",
          "autovacuum", "off",
          "maintenance_work_mem", "256MB",
          "max_locks_per_transaction", "1024");

  private DatasetBuilder() {}

  /** Creates the workload's role, and makes it the owner of the trial database, old or new. */
  static void admitWorkload(Cluster cluster, Logins logins) throws IOException, SQLException {
    try (TestedServer target = logins.start(cluster, SETTINGS);
        Connection admin = target.admin().connect();
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE ROLE trial LOGIN");
      boolean exists =
          statement.executeQuery("SELECT FROM pg_database WHERE datname = 'trial'").next();
      statement.execute(
          exists ? "ALTER DATABASE trial OWNER TO trial" : "CREATE DATABASE trial OWNER trial");
      statement.execute("REVOKE CONNECT ON DATABASE postgres FROM PUBLIC");
      // Nothing needs template1 from here on, and every copy of the cluster would have its files.
      statement.execute("ALTER DATABASE template1 IS_TEMPLATE false");
      statement.execute("DROP DATABASE template1");
      // PostgreSQL 13 hashes with MD5 by default, which a copied cluster would not admit.
      statement.execute("SET password_encryption = 'scram-sha-256'");
      // SCRAM's iterations protect weak passwords. These passwords are 256 random bits, so
      // iterating would only slow every connection.
      statement.execute(
          "SELECT set_config(name, '1', false) FROM pg_settings WHERE name = 'scram_iterations'");
      PGConnection quoting = admin.unwrap(PGConnection.class);
      statement.execute(
          "ALTER ROLE trial PASSWORD '" + quoting.escapeLiteral(logins.workloadPassword()) + "'");
      statement.execute(
          "ALTER ROLE "
              + Logins.ADMIN
              + " PASSWORD '"
              + quoting.escapeLiteral(logins.adminPassword())
              + "'");
      statement.execute("VACUUM (FREEZE, ANALYZE)");
    }
  }
}
