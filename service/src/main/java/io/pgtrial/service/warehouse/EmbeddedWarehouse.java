package io.pgtrial.service.warehouse;

import static java.util.Comparator.comparing;

import io.pgtrial.launch.LockFile;
import io.pgtrial.launch.Secrets;
import io.pgtrial.postgres.Account;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.Installations;
import io.pgtrial.postgres.PostgresException;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.StartFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A PostgreSQL cluster under the home folder, on a loopback port. The port and the reader's
 * password stay from start to start, so that a BI tool can keep them.
 */
public final class EmbeddedWarehouse implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(EmbeddedWarehouse.class);

  private static final String PREFERRED_VERSION = "18";
  private static final int OLDEST_VERSION = 17;
  private static final String DATABASE = "pgtrial";
  private static final String OWNER = "pgtrial";
  private static final String READER = "pgtrial_reader";

  /** How long the previous service and its cluster may take to finish shutting down. */
  private static final Duration HANDOVER = Duration.ofSeconds(30);

  private static final Duration RESTART_PAUSE = Duration.ofSeconds(10);

  private final LockFile lock;
  private final Cluster cluster;
  private volatile Server server;
  private boolean closed;
  private final String ownerPassword = Secrets.generate();
  private final String readerPassword;

  /** Starts the cluster, and creates it on first use. */
  public EmbeddedWarehouse(Path home) throws IOException, SQLException, InterruptedException {
    Account account = Account.forHome(home);
    Path folder = Folders.create(home.resolve("warehouse"));
    lock =
        LockFile.acquire(folder.resolve("lock"), HANDOVER)
            .orElseThrow(
                () -> new PostgresException("another service is using the warehouse in " + folder));
    Secrets.deleteDrafts(folder);
    String password = Secrets.readOrCreate(folder.resolve("superuser-password"));

    Path data = folder.resolve("data");
    boolean exists = Files.exists(data);
    Installations installations = new Installations(home, Map.of(), true);
    Installation installation =
        exists
            ? installations.resolve(Files.readString(data.resolve("PG_VERSION")).strip(), log::info)
            : forNewWarehouse(installations);
    if (!exists) {
      Path draft = folder.resolve("draft");
      Folders.delete(draft);
      new Cluster(installation, account, draft).create(password, true);
      Files.move(draft, data);
    }

    cluster = new Cluster(installation, account, data);
    server = startOnLastPort(cluster, folder.resolve("port"));
    readerPassword = Secrets.readOrCreate(folder.resolve("reader-password"));
    admit(password);
    server.onExit(this::restart);
  }

  public String ownerUrl() {
    return url(OWNER, ownerPassword);
  }

  public String readerUrl() {
    return url(READER, readerPassword);
  }

  @Override
  public synchronized void close() {
    closed = true;
    try (lock) {
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Installation forNewWarehouse(Installations installations) throws IOException {
    try {
      return installations.resolve(PREFERRED_VERSION, log::info);
    } catch (PostgresException missing) {
      return installations.atHand().stream()
          .filter(each -> each.version().major() >= OLDEST_VERSION)
          .min(comparing(Installation::version))
          .orElseThrow(() -> missing);
    }
  }

  /** Restarts the warehouse on the same port, where the pools and any reader find it again. */
  private synchronized void restart() {
    if (closed) {
      return;
    }
    log.warn("the warehouse has stopped; starting it again");
    try {
      server = startAfterHandover(cluster, OptionalInt.of(server.port()));
      server.onExit(this::restart);
    } catch (IOException | InterruptedException | RuntimeException e) {
      log.error("the warehouse is still down, and will be tried again: {}", e.getMessage());
      CompletableFuture.delayedExecutor(
              RESTART_PAUSE.toSeconds(), TimeUnit.SECONDS, Thread.ofPlatform().daemon()::start)
          .execute(this::restart);
    }
  }

  private static Server startOnLastPort(Cluster cluster, Path portFile)
      throws IOException, InterruptedException {
    if (Files.exists(portFile)) {
      try {
        return startAfterHandover(
            cluster, OptionalInt.of(Integer.parseInt(Files.readString(portFile).strip())));
      } catch (PostgresException | NumberFormatException e) {
        log.warn("trying another port: {}", e.getMessage());
      }
    }
    Server server = startAfterHandover(cluster, OptionalInt.empty());
    Secrets.write(portFile, String.valueOf(server.port()));
    return server;
  }

  private static Server startAfterHandover(Cluster cluster, OptionalInt port)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      try {
        return port.isPresent()
            ? cluster.start(Map.of(), port.getAsInt())
            : cluster.start(Map.of());
      } catch (StartFailure e) {
        if (!e.words().matches("(?s).*(postmaster\\.pid|shared memory block).*")
            || System.nanoTime() - start > HANDOVER.toNanos()) {
          throw new PostgresException(
              "the warehouse in " + cluster.dataDirectory() + " does not start: " + e.words(), e);
        }
        Thread.sleep(Duration.ofMillis(200));
      }
    }
  }

  private void admit(String superuserPassword) throws SQLException {
    try (Connection connection = asSuperuser("postgres", superuserPassword);
        Statement statement = connection.createStatement()) {
      if (!statement.executeQuery("SELECT FROM pg_roles WHERE rolname = 'pgtrial'").next()) {
        statement.execute(
            "CREATE ROLE pgtrial LOGIN CREATEROLE; CREATE ROLE pgtrial_reader LOGIN ADMIN pgtrial;"
                + " REVOKE CONNECT ON DATABASE postgres, template1 FROM PUBLIC");
      }
      if (!statement.executeQuery("SELECT FROM pg_database WHERE datname = 'pgtrial'").next()) {
        statement.execute("CREATE DATABASE pgtrial OWNER pgtrial");
      }
      PGConnection postgres = connection.unwrap(PGConnection.class);
      postgres.alterUserPassword(OWNER, ownerPassword.toCharArray(), null);
      postgres.alterUserPassword(READER, readerPassword.toCharArray(), null);
    }
    // Any role may make large objects, unless a superuser says otherwise.
    try (Connection connection = asSuperuser(DATABASE, superuserPassword);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "REVOKE EXECUTE ON FUNCTION lo_creat, lo_create, lo_from_bytea FROM PUBLIC");
    }
  }

  private Connection asSuperuser(String database, String password) throws SQLException {
    return DriverManager.getConnection(server.jdbcUrl(database), Cluster.SUPERUSER, password);
  }

  private String url(String role, String password) {
    return server.jdbcUrl(DATABASE) + "?user=" + role + "&password=" + password;
  }
}
