package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.RowDigest;
import io.pgtrial.driver.keys.ForcedKeys;
import io.pgtrial.driver.keys.KeyForcer;
import io.pgtrial.driver.keys.KeyInference;
import io.pgtrial.driver.replay.Access;
import io.pgtrial.driver.replay.ReplayedServer;
import io.pgtrial.driver.replay.ReplayedSession;
import io.pgtrial.launch.Secrets;
import io.pgtrial.postgres.Account;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.Server;
import io.pgtrial.traffic.trace.Trace;
import io.pgtrial.traffic.trace.TraceWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A server that logs the {@link Shop}'s traffic, and on which that log is replayed and checked. */
final class ShopOracle implements AutoCloseable {
  /** The executions that were replayed, and those whose SQLSTATE or count of rows was another. */
  record Divergence(int executions, List<String> diverged) {
    double share() {
      return (double) diverged.size() / executions;
    }
  }

  final Shop shop = new Shop();
  final Endpoint production;
  private final Installation postgres;
  private final Path folder;
  private final Server server;
  private final Endpoint admin;

  ShopOracle(Installation postgres, Path folder) throws IOException, SQLException {
    this.postgres = postgres;
    this.folder = folder;
    String password = Secrets.generate();
    Cluster cluster = new Cluster(postgres, Account.forHome(folder), folder.resolve("shop"));
    cluster.create(Cluster.SUPERUSER, password, false, List.of("--no-sync"));
    server = cluster.start(Map.of("log_line_prefix", "%m [%p] %q%u@%d ", "fsync", "off"));
    admin = new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, password);
    production = admin.in("shop");
    admin.execute("CREATE DATABASE shop");
    try (InputStream schema = requireNonNull(Shop.class.getResourceAsStream("/shop.sql"))) {
      production.execute(new String(schema.readAllBytes(), UTF_8));
    }
  }

  /** Logs the sessions that connect from now on. */
  void startLogging() throws SQLException {
    admin.execute("ALTER DATABASE shop SET log_min_duration_statement = 0");
  }

  void dump() throws IOException, InterruptedException {
    run("pg_dump", "--format=custom", "--file=" + folder.resolve("shop.dump"), "shop");
  }

  /** Replays the log on the dump, with the keys that are inferred or with the server's own. */
  Divergence replay(boolean infersKeys) throws IOException, SQLException, InterruptedException {
    Trace trace =
        TraceWriter.write(
            List.of(folder.resolve("shop.log")),
            Optional.of("shop"),
            100,
            Files.createTempDirectory(folder, "trace"));
    admin.execute("DROP DATABASE IF EXISTS dumped", "CREATE DATABASE dumped");
    run("pg_restore", "--dbname=dumped", folder.resolve("shop.dump").toString());
    KeyInference inference = new KeyInference(trace);
    for (boolean goesOn = true; goesOn; ) {
      try (ReplayedServer copy = freshCopy()) {
        goesOn = inference.visit(copy, _ -> {}) && infersKeys;
      }
    }
    try (ReplayedServer copy = freshCopy();
        ForcedKeys keys = new ForcedKeys(trace)) {
      return compare(trace, copy, keys);
    }
  }

  @Override
  public void close() {
    server.discard();
  }

  private Divergence compare(Trace trace, ReplayedServer copy, ForcedKeys keys)
      throws IOException, SQLException {
    KeyForcer forcer = new KeyForcer(copy.owner(), keys);
    List<String> diverged = new ArrayList<>();
    int[] executions = new int[1];
    trace.<SQLException>forEach(
        (position, step) -> {
          ReplayedSession session = copy.sessionOf(step);
          List<ForcedKeys.Forced> forced = keys.at(position);
          forcer.before(forced, session.wire());
          RowDigest digest = new RowDigest(_ -> Set.of(), Set.of(), false);
          String sqlState = session.sendLearningTypes(step, digest).sqlState();
          forcer.after(forced, session.wire());
          Shop.Answer expected = shop.answerTo(step.sql());
          Shop.Answer found =
              new Shop.Answer(sqlState, sqlState.isEmpty() ? digest.result().count() : 0);
          if (expected != null) {
            executions[0]++;
            if (!expected.equals(found)) {
              diverged.add(step.withValues() + " gave " + found + " for " + expected);
            }
          }
          copy.finish(step, trace.endsItsSession(position, step));
        });
    return new Divergence(executions[0], diverged);
  }

  private ReplayedServer freshCopy() throws SQLException {
    admin.execute("DROP DATABASE IF EXISTS copy (FORCE)", "CREATE DATABASE copy TEMPLATE dumped");
    Endpoint copy = admin.in("copy");
    return new ReplayedServer(
        new Access("copy", copy, Map.of(), copy),
        Map.of(),
        Duration.ofSeconds(30),
        new HashSet<>());
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    Workbench.run(Workbench.client(postgres, admin, program, arguments));
  }
}
