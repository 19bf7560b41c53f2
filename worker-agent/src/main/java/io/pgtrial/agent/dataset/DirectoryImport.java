package io.pgtrial.agent.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.agent.config.DatasetConfig;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Target;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.PostgresException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns a copy of someone's data directory into a dataset. The copy keeps the data's layout on
 * disk, and loses all that could make it call out: its configuration, replication and recovery.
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

  /** A subscription's workers would connect to its publisher, and consume its slot. */
  private static final String CONFIGURATION =
      "max_logical_replication_workers = 0\ntimezone = 'UTC'\n";

  /** REASSIGN OWNED refuses the bootstrap superuser, who often owns everything. */
  private static final String HAND_OVER =
      """
      DO $$
      DECLARE object record;
      BEGIN
          FOR object IN
              SELECT found.type, found.identity
              FROM (SELECT tableoid, oid FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'
                    UNION ALL SELECT tableoid, oid FROM pg_class WHERE oid >= 16384 AND relkind IN ('r', 'p', 'v', 'm', 'f', 'S')
                    UNION ALL SELECT tableoid, oid FROM pg_proc WHERE oid >= 16384
                    UNION ALL SELECT tableoid, oid FROM pg_type WHERE oid >= 16384 AND typtype IN ('d', 'e', 'r')) AS own,
                   pg_identify_object(own.tableoid, own.oid, 0) AS found
              -- Parts of an extension stay the superuser's, and a column's sequence follows its table.
              WHERE NOT EXISTS (
                  SELECT FROM pg_depend
                  WHERE (classid, objid, objsubid) = (own.tableoid, own.oid, 0)
                    AND (deptype IN ('e', 'i') OR (deptype = 'a' AND found.type = 'sequence')))
                AND found.identity !~ '^pg_temp'
          LOOP
              EXECUTE format('ALTER %s %s OWNER TO trial', object.type, object.identity);
          END LOOP;
      END $$
      """;

  private DirectoryImport() {}

  static Optional<String> whyUnusable(Path directory) {
    if (!Files.exists(directory.resolve("PG_VERSION"))) {
      return Optional.of(directory + " is not a data directory");
    }
    if (Files.exists(directory.resolve("postmaster.pid"))) {
      return Optional.of(
          directory
              + " has a postmaster.pid, so its server may be running. Stop it cleanly, or name a base backup.");
    }
    return requireNonNullElse(directory.resolve("pg_tblspc").toFile().list(), new String[0]).length
            > 0
        ? Optional.of(
            directory + " has tablespaces, which a copy would share with it. Name a dump instead.")
        : Optional.empty();
  }

  static void into(Cluster cluster, DatasetConfig source, Logins logins)
      throws IOException, SQLException {
    copy(source.path(), cluster);
    String database = requireNonNull(source.database());
    List<String> statements = new ArrayList<>();
    // Whatever has the names that the agent uses makes way.
    statements.add(
        "DO $$ DECLARE name text; BEGIN FOR name IN SELECT rolname FROM pg_roles WHERE rolname = 'trial' LOOP"
            + " EXECUTE format('ALTER ROLE %I RENAME TO pgtrial_former', name); END LOOP;"
            + " IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'postgres') THEN CREATE ROLE postgres; END IF; END $$");
    statements.add(
        "ALTER DATABASE \"" + database.replace("\"", "\"\"") + "\" RENAME TO pgtrial_imported");
    statements.addAll(
        List.of(
            "DROP DATABASE IF EXISTS trial",
            "DROP DATABASE IF EXISTS postgres",
            "CREATE DATABASE postgres TEMPLATE template0",
            "ALTER DATABASE pgtrial_imported RENAME TO trial",
            "ALTER ROLE postgres RESET ALL",
            "ALTER ROLE postgres SUPERUSER LOGIN VALID UNTIL 'infinity' PASSWORD '"
                + logins.adminPassword()
                + "'"));
    try {
      cluster.runSingleUser(statements);
    } catch (PostgresException e) {
      throw new RunFailure(
          "dataset "
              + source.name()
              + ": "
              + String.valueOf(e.getMessage()).replace(logins.adminPassword(), "..."));
    }
    DatasetBuilder.admitWorkload(cluster, logins);
    try (Target target = logins.start(cluster, DatasetBuilder.SETTINGS)) {
      target.admin().in(Logins.WORKLOAD).execute(HAND_OVER);
    }
  }

  /** Links are followed, so that a WAL folder elsewhere is copied and not shared. */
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
    cluster
        .account()
        .own(
            Files.writeString(
                data.resolve("pg_hba.conf"),
                "host all postgres,trial 127.0.0.1/32 scram-sha-256\n"));
    cluster.account().own(Files.writeString(data.resolve("pg_ident.conf"), ""));
  }

  private static boolean isWanted(Path path) {
    return !LEFT_BEHIND.contains(path.getName(0).toString())
        && !(path.startsWith("pg_replslot") && path.getNameCount() > 1);
  }
}
