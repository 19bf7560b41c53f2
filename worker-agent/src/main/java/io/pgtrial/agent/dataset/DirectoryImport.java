package io.pgtrial.agent.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.agent.config.DatasetConfig;
import io.pgtrial.agent.database.ExistingData;
import io.pgtrial.agent.database.ImportedCatalog;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.PostgresException;
import io.pgtrial.postgres.Upgrade;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns a copy of someone's data directory into a cluster of the agent's, upgrading it if need be.
 * The copy keeps the data's layout on disk, and loses its configuration, its replication and its
 * other databases.
 */
final class DirectoryImport {
  private static final Set<String> LEFT_BEHIND =
      Set.of(
          "postgresql.conf",
          "postgresql.auto.conf",
          "pg_hba.conf",
          "pg_ident.conf",
          "postmaster.opts",
          "standby.signal",
          "recovery.signal",
          "log",
          "lost+found");

  /**
   * Logical replication is off, since a subscription's workers would connect to its publisher and
   * consume its slot. The other two settings are what initdb would choose.
   */
  private static final String CONFIGURATION =
      "max_logical_replication_workers = 0\ntimezone = 'UTC'\ndefault_text_search_config = 'pg_catalog.english'\n";

  /** pg_upgrade connects over a Unix socket, which no other start of the cluster has. */
  private static final String ACCESS =
      "host all %1$s,trial 127.0.0.1/32 scram-sha-256\nlocal all %1$s,trial scram-sha-256\n"
          .formatted(Logins.ADMIN);

  /**
   * Makes the bootstrap superuser the agent's, and gives its name and its settings to a new role.
   */
  private static final String TAKE_OVER_THE_ROLES =
      """
      DO $$ DECLARE former name; BEGIN \
      UPDATE pg_authid SET rolname = 'former_' || rolname WHERE rolname IN ('trial', '%1$s'); \
      SELECT rolname INTO former FROM pg_authid WHERE oid = 10; \
      UPDATE pg_authid SET rolname = '%1$s' WHERE oid = 10; \
      EXECUTE format('CREATE ROLE %%I SUPERUSER', former); \
      EXECUTE format('COMMENT ON ROLE %%I IS %%L', former, '%2$s'); \
      UPDATE pg_db_role_setting SET setrole = (SELECT oid FROM pg_authid WHERE rolname = former) WHERE setrole = 10; \
      END $$\
      """
          .formatted(Logins.ADMIN, ImportedCatalog.FORMER_SUPERUSER);

  /**
   * Without a name, the database is the only one that the cluster's owner made, or else postgres.
   */
  private static final String CHOOSE_THE_DATABASE =
      """
      DO $$ DECLARE wanted text := nullif(convert_from(decode('%s', 'hex'), 'UTF8'), ''); \
      own text[] := ARRAY(SELECT datname FROM pg_database WHERE NOT datistemplate AND datname <> 'postgres' ORDER BY 1); BEGIN \
      IF wanted IS NULL AND cardinality(own) > 1 THEN RAISE 'it has the databases %%. Choose one with the key database in the agent''s config.', array_to_string(own, ', '); END IF; \
      EXECUTE format('ALTER DATABASE %%I RENAME TO pgtrial_imported', coalesce(wanted, own[1], 'postgres')); \
      END $$\
      """;

  /**
   * Keeps the former owner's privileges on the schema public, which it had by owning the database.
   */
  private static final String KEEP_THE_OWNERS_PRIVILEGES =
      "SELECT format('GRANT ALL ON SCHEMA public TO %I', pg_get_userbyid(datdba)) FROM pg_database WHERE datname = 'trial' AND datdba <> 10 AND to_regnamespace('public') IS NOT NULL";

  private DirectoryImport() {}

  static void into(Cluster cluster, DatasetConfig source, ExistingData existing, Logins logins)
      throws IOException, SQLException {
    try {
      if (ExistingData.majorOf(source) == cluster.installation().version().major()) {
        existing.addExtensions(cluster.installation(), adopt(cluster, source, logins));
      } else {
        Cluster old =
            new Cluster(
                existing.installationOf(source),
                cluster.account(),
                cluster.dataDirectory().resolveSibling("old"));
        List<String> extensions = adopt(old, source, logins);
        existing.addExtensions(old.installation(), extensions);
        existing.addExtensions(cluster.installation(), extensions);
        Upgrade.run(old, cluster, Logins.ADMIN, logins.adminPassword());
        Folders.delete(old.dataDirectory());
      }
    } catch (PostgresException e) {
      throw new RunFailure(
          "dataset "
              + source.name()
              + ": "
              + String.valueOf(e.getMessage()).replace(logins.adminPassword(), "..."));
    }
    DatasetBuilder.admitWorkload(cluster, logins);
  }

  /** Takes over a copy of the directory, and returns the extensions of its database. */
  private static List<String> adopt(Cluster cluster, DatasetConfig source, Logins logins)
      throws IOException, SQLException {
    copy(source.path().toRealPath(), cluster);
    cluster.runSingleUser(
        List.of(
            TAKE_OVER_THE_ROLES,
            CHOOSE_THE_DATABASE.formatted(
                HexFormat.of()
                    .formatHex(requireNonNullElse(source.database(), "").getBytes(UTF_8))),
            "UPDATE pg_database SET datistemplate = false, datallowconn = true WHERE datname NOT IN ('template0', 'template1')",
            "DELETE FROM pg_subscription WHERE subdbid <> (SELECT oid FROM pg_database WHERE datname = 'pgtrial_imported')",
            "DROP DATABASE IF EXISTS trial",
            "DROP DATABASE IF EXISTS postgres",
            "CREATE DATABASE postgres TEMPLATE template0",
            "ALTER DATABASE pgtrial_imported RENAME TO trial",
            "SET password_encryption = 'scram-sha-256'",
            "ALTER ROLE "
                + Logins.ADMIN
                + " SUPERUSER LOGIN VALID UNTIL 'infinity' PASSWORD '"
                + logins.adminPassword()
                + "'"));
    try (TestedServer target = logins.start(cluster, DatasetBuilder.SETTINGS)) {
      target
          .admin()
          .execute(
              target
                  .admin()
                  .column(
                      "SELECT format('DROP DATABASE %I', datname) FROM pg_database WHERE datname NOT IN ('template0', 'template1', 'postgres', 'trial')")
                  .toArray(String[]::new));
      Endpoint inDatabase =
          target
              .admin()
              .in(Logins.WORKLOAD)
              .with(
                  Map.of(
                      "default_transaction_read_only",
                      "off",
                      "role",
                      "none",
                      "session_preload_libraries",
                      ""));
      inDatabase.execute(inDatabase.column(KEEP_THE_OWNERS_PRIVILEGES).toArray(String[]::new));
      return inDatabase.column("SELECT extname FROM pg_catalog.pg_extension");
    }
  }

  /**
   * Copies the directory. Links are followed, so that a WAL folder elsewhere is copied and not
   * shared.
   */
  private static void copy(Path source, Cluster cluster) throws IOException {
    Path data = cluster.dataDirectory();
    UnsharedCopy copier = new UnsharedCopy(cluster.account());
    try (Stream<Path> tree = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
      for (Path path : tree.map(source::relativize).filter(DirectoryImport::isWanted).toList()) {
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException("interrupted while copying a data directory");
        }
        copier.copy(source.resolve(path), data.resolve(path));
      }
    }
    Files.setPosixFilePermissions(data, PosixFilePermissions.fromString("rwx------"));
    cluster.account().own(Files.writeString(data.resolve("postgresql.conf"), CONFIGURATION));
    cluster.account().own(Files.writeString(data.resolve("pg_hba.conf"), ACCESS));
    cluster.account().own(Files.writeString(data.resolve("pg_ident.conf"), ""));
  }

  private static boolean isWanted(Path path) {
    return !LEFT_BEHIND.contains(path.getName(0).toString())
        && !(path.startsWith("pg_replslot") && path.getNameCount() > 1);
  }
}
