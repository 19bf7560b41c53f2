package io.pgtrial.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Rows;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import io.pgtrial.sql.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** An empty PostgreSQL 18, with the engine and the real pgbench to run on it. */
final class TestServer implements AutoCloseable {
  static final long SEED = 20_260_101;
  private static final String PASSWORD = UUID.randomUUID().toString();

  private final Path folder = TestPostgres.scratchFolder();
  private final Installation postgres = TestPostgres.installation("18");
  private final Server server;
  private final Endpoint endpoint;

  final List<Sample> samples = new CopyOnWriteArrayList<>();

  record Output(int exitCode, String text) {}

  TestServer() throws IOException, SQLException {
    server =
        TestPostgres.newCluster(folder, "18", PASSWORD)
            .start(
                Map.of(
                    "max_connections",
                    "1100",
                    "fsync",
                    "off",
                    "autovacuum",
                    "off",
                    "deadlock_timeout",
                    "20ms"));
    new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, PASSWORD)
        .execute(
            "SET scram_iterations = 1",
            "CREATE ROLE trial LOGIN PASSWORD '" + PASSWORD + "'",
            "CREATE DATABASE trial OWNER trial");
    endpoint = new Endpoint(server.jdbcUrl("trial") + "?sslmode=disable", "trial", PASSWORD);
  }

  /** The job of a workload with these keys. */
  static Job job(String keys) {
    return scenario(keys).job();
  }

  static Scenario scenario(String keys) {
    return Plan.parse("name: t\nvariants: [{postgres: 18}]\nworkloads: [{" + keys + "}]")
        .scenarios()
        .getFirst();
  }

  /** The job of one script, with further keys of its workload. */
  static Job script(String text, String keys) {
    return job("type: script, scripts: [{text: " + Json.write(text) + "}], " + keys);
  }

  Endpoint endpoint() {
    return endpoint;
  }

  int port() {
    return server.port();
  }

  Measurement measure(Job job) throws InterruptedException {
    return measure(job, port());
  }

  Measurement measure(Job job, int port) throws InterruptedException {
    samples.clear();
    Engine engine = new Engine(job, SEED);
    try {
      engine.connect(
          new Endpoint(
              endpoint().url().replace(":" + port() + "/", ":" + port + "/"),
              endpoint().user(),
              endpoint().password()));
      engine.measure(Slice.whole(1), samples::add);
      return engine.result();
    } finally {
      engine.disconnect();
    }
  }

  /** Runs pgbench with the script, if there is one, and options that are separated by spaces. */
  Output pgbench(int port, String script, String options) throws IOException, InterruptedException {
    assertThat(postgres.program("pgbench"))
        .as("pgbench 18, from the system's packages or through a conda tool")
        .exists();
    List<String> command = new ArrayList<>(List.of(postgres.program("pgbench").toString()));
    command.addAll(List.of(options.split(" ", -1)));
    if (!command.contains("-i")) {
      command.addAll(List.of("--no-vacuum", "--random-seed=" + SEED));
    }
    if (script != null) {
      command.add("--file=" + Files.writeString(folder.resolve("script.sql"), script));
    }
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder
        .environment()
        .putAll(
            Map.of(
                "PGHOST",
                "127.0.0.1",
                "PGPORT",
                String.valueOf(port),
                "PGUSER",
                endpoint().user(),
                "PGPASSWORD",
                endpoint().password(),
                "PGSSLMODE",
                "disable",
                "PGGSSENCMODE",
                "disable"));
    Process process = builder.start();
    String text = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Output(process.waitFor(), text);
  }

  /** The rows of the last statement, each with its columns joined by a bar. */
  List<String> query(String sql) throws SQLException {
    List<Rows> results = new ArrayList<>();
    try (Wire wire = Wire.open(endpoint(), Protocol.SIMPLE)) {
      wire.execute(sql, results);
    }
    return results.getLast().values().stream().map(row -> String.join("|", row)).toList();
  }

  void reset(String setup) throws SQLException {
    query("DROP SCHEMA public CASCADE; CREATE SCHEMA public; " + setup);
  }

  @Override
  public void close() throws IOException {
    server.close();
    Folders.delete(folder);
  }
}
