package io.pgtrial.agent.existing;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.database.BuildSite;
import io.pgtrial.agent.database.CommonGround;
import io.pgtrial.agent.database.DatabaseBuilder;
import io.pgtrial.agent.database.ExistingData;
import io.pgtrial.agent.database.SharedRoles;
import io.pgtrial.agent.dataset.DiskSpace;
import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.DataFiles;
import io.pgtrial.agent.testbed.DatabaseProfile;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.launch.Secrets;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Prepare;
import io.pgtrial.sql.Token;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * A dataset on an existing server: a role, the database that the setup fills, and the copy of it
 * that trials run on. The names are the agent's own, and need no quoting.
 */
final class ScratchDatabase implements Testbed {

  private static final int FIRST_VERSION_WITH_STRATEGIES = 15;
  private static final String IN_USE = "55006";

  private final ExistingServer server;
  private final Dataset dataset;
  private final String role;
  private final String password = Secrets.generate();
  private final String original;
  private final String copy;
  private int major;
  private @Nullable DatabaseProfile profile;
  private boolean written = true;
  private Optional<DataFiles> files = Optional.empty();

  ScratchDatabase(ExistingServer server, String name, Dataset dataset) {
    this.server = server;
    this.dataset = dataset;
    this.role = name;
    this.original = name;
    this.copy = dataset.reset() == Dataset.Reset.NEVER ? name : name + "_copy";
  }

  /**
   * Drops every database and role whose name has the prefix, and the stand-in roles that are marked
   * with it. Their sessions must have ended.
   */
  static void dropAll(Endpoint admin, String prefix) throws SQLException {
    for (String database :
        admin.column(
            "SELECT quote_ident(datname) FROM pg_database WHERE starts_with(datname, ?)", prefix)) {
      // A database's owner can make it a template, which cannot be dropped.
      admin.execute("ALTER DATABASE " + database + " IS_TEMPLATE false");
      drop(admin, database);
    }
    for (String role :
        admin.column(
            "SELECT quote_ident(rolname) FROM pg_roles WHERE starts_with(rolname, ?)", prefix)) {
      admin.execute("DROP ROLE " + role);
    }
    SharedRoles.dropAll(admin, prefix);
  }

  /**
   * Drops a database. A plain DROP comes first, since it stops autovacuum by itself, whereas FORCE
   * needs the right to signal it. FORCE is for other people's sessions.
   */
  private static void drop(Endpoint admin, String database) throws SQLException {
    try {
      admin.execute("DROP DATABASE IF EXISTS " + database);
    } catch (SQLException e) {
      if (!IN_USE.equals(e.getSQLState())) {
        throw e;
      }
      admin.execute("DROP DATABASE " + database + " WITH (FORCE)");
    }
  }

  void build(ExistingData existingData, @Nullable CommonGround ground)
      throws IOException, SQLException {
    server.ensureUp();
    try (Connection admin = server.admin.connect();
        Statement statement = admin.createStatement()) {
      major = admin.getMetaData().getDatabaseMajorVersion();
      statement.execute("CREATE ROLE " + role + " LOGIN ROLE CURRENT_USER");
      // pgjdbc hashes the password here, so that the server's log never has it.
      admin.unwrap(PGConnection.class).alterUserPassword(role, password.toCharArray(), null);
    }
    BuildSite site =
        new BuildSite(
            server.admin, endpoint(original), original, major, Optional.of(server.sharedRoles));
    DiskSpace.Work<DatabaseProfile> fill =
        () -> new DatabaseBuilder(site, existingData).build(dataset, true, ground).profile();
    Optional<DiskSpace> space = server.space();
    profile = space.isPresent() ? space.get().watching(this::endSessions, fill) : fill.run();
    keepDatabaseSettings();
    if (!copy.equals(original)) {
      server.requireRoom(
          Long.parseLong(
              server.admin.value("SELECT pg_database_size(?::name)", original).orElseThrow()),
          "the copy that trials run on (reset: never needs none)");
    }
    refreshCopy();
  }

  @Override
  public String source() {
    return Evidence.TARGET + server.name();
  }

  @Override
  public DatabaseProfile profile() {
    return requireNonNull(profile);
  }

  @Override
  public boolean restarts() {
    return server.control.isPresent();
  }

  @Override
  public void restore() throws IOException, SQLException {
    server.ensureUp();
    if (written) {
      refreshCopy();
    }
    server.stopForTrial(files);
  }

  @Override
  public Optional<DataFiles> files() {
    return files;
  }

  @Override
  public TestedServer start(Map<String, String> settings) throws IOException, SQLException {
    if (server.control.isPresent()) {
      server.control.get().start(settings);
    } else {
      setForSessions(settings);
    }
    Optional<String> position = walPosition();
    written = true;
    return server.tested(endpoint(copy), copy, () -> finish(position));
  }

  /** Without a vacuum, the first reader sets hint bits, which the WAL may not show. */
  private void finish(Optional<String> positionAtStart) {
    endSessions();
    written =
        dataset.prepare() == Prepare.NONE
            || dataset.prepare() == Prepare.ANALYZE
            || positionAtStart.isEmpty()
            || !walPosition().equals(positionAtStart);
  }

  /**
   * Returns the WAL position. It is unknown if the server is down or refuses to tell, and the copy
   * then counts as written to.
   */
  private Optional<String> walPosition() {
    try {
      return server.admin.value("SELECT pg_current_wal_insert_lsn()");
    } catch (SQLException _) {
      return Optional.empty();
    }
  }

  private void endSessions() {
    TargetSessions.end(server.admin, "usename = ?", role);
  }

  private void refreshCopy() throws SQLException {
    if (!copy.equals(original)) {
      drop(server.admin, copy);
      server.admin.execute(
          // From 18 the server may be set to clone the files, whose blocks a trial would then have
          // to unshare.
          "SELECT set_config(name, 'copy', false) FROM pg_settings WHERE name = 'file_copy_method'",
          // The other strategy would put all of the data through the WAL and shared buffers.
          "CREATE DATABASE %s OWNER %s TEMPLATE %s".formatted(copy, role, original)
              + (major >= FIRST_VERSION_WITH_STRATEGIES ? " STRATEGY file_copy" : ""),
          "REVOKE CONNECT ON DATABASE " + copy + " FROM PUBLIC");
    }
    files = server.filesOf(endpoint(copy));
    written = false;
  }

  /**
   * Moves the settings of ALTER DATABASE to the role, since a copy of a database loses them. The
   * role serves only this dataset.
   */
  private void keepDatabaseSettings() throws SQLException {
    Endpoint inOriginal = endpoint(original);
    for (String name :
        inOriginal.column(
            """
            SELECT pg_catalog.quote_ident(pg_catalog.split_part(setting, '=', 1))
            FROM pg_catalog.pg_db_role_setting JOIN pg_catalog.pg_database ON oid = setdatabase, pg_catalog.unnest(setconfig) AS setting
            WHERE datname = ?
            """,
            original)) {
      inOriginal.execute("ALTER ROLE CURRENT_USER SET " + name + " FROM CURRENT");
    }
  }

  /**
   * Stores settings for the role's sessions. FROM CURRENT leaves all quoting to the server,
   * including that of lists such as search_path.
   */
  private void setForSessions(Map<String, String> settings) throws SQLException {
    String alter = "ALTER ROLE " + role + " IN DATABASE " + copy;
    server.admin.execute(alter + " RESET ALL");
    ServerSettings without = ServerSettings.read(endpoint(copy));
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      String name = setting.getKey();
      if (without.setting(name).filter(found -> found.is(setting.getValue())).isEmpty()) {
        server.admin.execute(
            "BEGIN",
            "SELECT set_config(%s, %s, true)"
                .formatted(Token.literal(name), Token.literal(setting.getValue())),
            alter + " SET " + Token.identifier(name) + " FROM CURRENT",
            "COMMIT");
      }
    }
  }

  private Endpoint endpoint(String database) {
    return server.admin.in(database).as(role, password);
  }
}
