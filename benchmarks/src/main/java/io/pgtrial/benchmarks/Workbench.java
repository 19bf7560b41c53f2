package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.dataset.Datasets;
import io.pgtrial.agent.dataset.WorkingCopy;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.Latencies;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.postgres.Account;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Installation;
import io.pgtrial.postgres.Installations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** PostgreSQL 18 and a scratch folder, apart from the home that holds a user's results. */
public final class Workbench implements AutoCloseable {
  private static final Path DOWNLOADS =
      Path.of("/var/tmp/pgtrial-benchmarks-" + System.getProperty("user.name"));

  interface Work {
    void run() throws Exception;
  }

  final Installation postgres;
  final Path folder;
  final Account account;

  private final Installations installations;
  private final Datasets datasets;
  private final Datasets forWarmUps;

  public Workbench() throws IOException {
    installations = new Installations(DOWNLOADS, Map.of(), true);
    postgres = installations.resolve("18", System.err::println);
    if (!Files.isExecutable(postgres.program("pgbench"))) {
      throw new IOException(
          "%s has no pgbench or psql; put micromamba on the PATH and delete %s"
              .formatted(postgres.prefix(), DOWNLOADS));
    }
    folder = Files.createTempDirectory(DOWNLOADS, "scratch");
    account = Account.forHome(folder);
    datasets = new Datasets(folder, account, AgentConfig.DEFAULTS, installations);
    forWarmUps =
        new Datasets(folder.resolve("warm-ups"), account, AgentConfig.DEFAULTS, installations);
  }

  /** The only scenario of a workload that is given by its keys. */
  public static Scenario scenario(String keys) {
    return Plan.parse("{name: benchmark, variants: [{postgres: 18}], workloads: [{" + keys + "}]}")
        .scenarios()
        .getFirst();
  }

  /** Starts a cluster that holds the dataset. */
  public TestedServer start(Dataset dataset, Map<String, String> settings)
      throws IOException, SQLException {
    WorkingCopy copy = datasets.workingCopy(postgres, true, DatasetUse.shared(dataset));
    copy.restore();
    return copy.start(settings);
  }

  /** The datasets of an agent with this config, whose paths are relative to the folder. */
  Datasets datasets(String config) throws IOException {
    AgentConfig parsed = AgentConfig.parse(config, folder, false);
    return new Datasets(folder.resolve("configured"), account, parsed, installations);
  }

  /** A home folder that shares this one's downloads. */
  Path newHome() throws IOException {
    Path home = Files.createTempDirectory(folder, "home");
    Files.createSymbolicLink(home.resolve("postgres"), DOWNLOADS.resolve("postgres"));
    return home;
  }

  /** An empty cluster, for a driver to warm itself on. */
  Testbed empty() throws IOException, SQLException {
    return forWarmUps.workingCopy(postgres, true, DatasetUse.EMPTY);
  }

  /** One of PostgreSQL's client programs, set to reach a server over loopback TCP. */
  ProcessBuilder client(Endpoint server, String program, String... arguments) {
    return client(postgres, server, program, arguments);
  }

  static ProcessBuilder client(
      Installation postgres, Endpoint server, String program, String... arguments) {
    ProcessBuilder client = new ProcessBuilder(postgres.program(program).toString());
    client.command().addAll(List.of(arguments));
    Map<String, String> environment = client.environment();
    environment.keySet().removeIf(name -> name.startsWith("PG"));
    environment.put("PGHOST", "127.0.0.1");
    environment.put("PGPORT", String.valueOf(server.port()));
    environment.put("PGUSER", server.user());
    environment.put("PGPASSWORD", server.password());
    environment.putAll(Map.of("PGSSLMODE", "disable", "PGGSSENCMODE", "disable", "LC_ALL", "C"));
    return client;
  }

  /** Times one piece of work. */
  static double millis(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return Latencies.millis((double) (System.nanoTime() - start));
  }

  /** Runs a program to its end, and returns what it printed. */
  static String run(ProcessBuilder program) throws IOException, InterruptedException {
    Process process = program.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(output);
    }
    return output;
  }

  @Override
  public void close() throws IOException {
    Folders.delete(folder);
  }
}
