package io.pgtrial.benchmarks;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.Report;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** How like the {@link Shop} itself a replay of its log is, under load. */
@Command(
    name = "replay-load",
    description = "Compare a replay under load with the application whose log it replays.")
public final class ReplayLoad extends Benchmark {
  /** A replay's smallest pool has as many connections. */
  private static final int SESSIONS = 32;

  private static final int SEARCHES = 3;

  /** Counts the shop's rows by all that they hold but their keys, with their order's total. */
  private static final String ROWS =
      """
      SELECT concat_ws(' ', 'order', customer_id, total, status) FROM orders UNION ALL
      SELECT concat_ws(' ', 'line', total, item, quantity) FROM lines JOIN orders ON orders.id = order_id UNION ALL
      SELECT concat_ws(' ', 'payment', total, amount, settled) FROM payments JOIN orders ON orders.id = order_id UNION ALL
      SELECT concat_ws(' ', 'shipment', total, state) FROM shipments LEFT JOIN orders ON orders.id = order_id UNION ALL
      SELECT concat_ws(' ', 'ticket', subject, is_open, body) FROM tickets FULL JOIN notes ON about = number
      """;

  enum Part {
    LIKENESS,
    CAPACITY,
    THROUGHPUT
  }

  @Parameters(paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--rate", description = "The logged tasks a second. Default: ${DEFAULT-VALUE}.")
  private int rate = 500;

  @Option(
      names = "--seconds",
      description = "Of the log; a capacity's is six times as long. Default: ${DEFAULT-VALUE}.")
  private int seconds = 5;

  @Option(names = "--p99", description = "The slo, in ms. Default: ${DEFAULT-VALUE}.")
  private int p99 = 100;

  ReplayLoad() {
    super(6);
  }

  @Override
  void measure(Workbench bench) throws Exception {
    for (Part part : parts) {
      switch (part) {
        case LIKENESS -> likeness(bench);
        case CAPACITY -> capacity(bench);
        case THROUGHPUT -> ReplayThroughput.compare(bench, pairs);
      }
    }
  }

  private void likeness(Workbench bench) throws Exception {
    try (ShopOracle oracle = logged(bench, seconds);
        LoadedTrials trials = new LoadedTrials(bench, oracle.server)) {
      divergence(oracle, trials);
      latency(oracle, trials);
    }
  }

  /** The tables at the end are a check on the divergence that does not rest on the replay. */
  private void divergence(ShopOracle oracle, LoadedTrials trials) throws Exception {
    List<String> inProduction = oracle.server.production.column(ROWS);
    Table.heading("speed", "executions", "diverge", "rows that end otherwise than in production");
    for (int speed : List.of(1, 5)) {
      long executions = 0;
      long diverged = 0;
      int rows = 0;
      for (int trial = 0; trial < pairs; trial++) {
        Endpoint copy = oracle.server.fresh("copy");
        Metrics metrics = trials.run("speed: " + speed, copy);
        executions += metrics.count(Metric.EXECUTIONS);
        diverged += metrics.count(Metric.DIVERGED_EXECUTIONS);
        rows += differing(inProduction, copy.column(ROWS));
      }
      Table.row(
          "%d | %,d | %d (%.3f%%) | %d",
          speed, executions, diverged, 100.0 * (double) diverged / (double) executions, rows);
    }
  }

  private void latency(ShopOracle oracle, LoadedTrials trials) throws Exception {
    SideBySide<Metrics> both =
        SideBySide.measure(
            pairs,
            () -> trials.run("speed: 1", oracle.server.fresh("copy")),
            () -> application(oracle.server, seconds, 1));
    SideBySide.heading("at speed 1", "the application");
    for (Metric metric :
        List.of(
            Metric.LATENCY_MEAN_MS,
            Metric.LATENCY_P50_MS,
            Metric.LATENCY_P99_MS,
            Metric.WAL_BYTES)) {
      both.ratio(metrics -> metrics.get(metric).orElseThrow()).print(metric.toString());
    }
  }

  /**
   * The command has a server of its own, so its search cannot be paired with the application's. The
   * replay is therefore also searched on the application's server, in turn with it.
   */
  private void capacity(Workbench bench) throws Exception {
    try (ShopOracle oracle = logged(bench, 6 * seconds)) {
      LoggingServer server = oracle.server;
      Path log = Files.copy(server.log, server.log.resolveSibling("given.log"));
      SpeedSearch application =
          new SpeedSearch(p99, speed -> application(server, 6 * seconds, speed));
      SpeedSearch replay;
      try (LoadedTrials trials = new LoadedTrials(bench, server)) {
        replay = new SpeedSearch(p99, speed -> trials.run("speed: " + speed, server.fresh("copy")));
        for (int search = 0; search < SEARCHES; search++) {
          application.run();
          replay.run();
        }
      }
      Capacity found = loadTest(bench, server.dump, log);
      double speed = requireNonNull(found.speeds().speed(), found.notEstablished());
      Table.heading("speed that holds a p99 of " + p99 + " ms", "found", "over the application's");
      Table.row("the application | %s | ", application);
      Table.row(
          "the replay on its server | %s | %.2f", replay, replay.median() / application.median());
      Table.row(
          "load-test | %s%.2f (%.2f to %.2f) | %.2f",
          found.atLeast() ? found.limitedBy() + ": at least " : "",
          speed,
          found.speeds().lowSpeed(),
          found.speeds().highSpeed(),
          speed / application.median());
    }
  }

  private Capacity loadTest(Workbench bench, Path dump, Path log)
      throws IOException, InterruptedException {
    Path json = bench.folder.resolve("report.json");
    ProcessBuilder command =
        new ProcessBuilder(
                pgtrial,
                "load-test",
                "--json",
                "--dump=" + dump,
                "--log=" + log,
                "--slo=p99=" + p99 + "ms")
            .redirectOutput(json.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    command.environment().put("PGTRIAL_HOME", bench.newHome().toString());
    if (command.start().waitFor() != 0) {
      throw new IOException("load-test failed");
    }
    return Json.MAPPER.readValue(json, Report.class).findings().capacities().getFirst();
  }

  /** Runs the logged number of tasks again, unlogged, on the dump's data. */
  private Metrics application(LoggingServer server, int length, double speed) throws Exception {
    Endpoint copy = server.fresh("copy");
    return LoadedTrials.withWal(
        copy, () -> new Arrivals(SESSIONS, rate * length, rate * speed).run(new Shop(), copy));
  }

  /** The application runs once before it is logged, since its JVM is slow at first. */
  private ShopOracle logged(Workbench bench, int length) throws Exception {
    ShopOracle oracle =
        new ShopOracle(
            bench.postgres,
            Folders.create(bench.folder.resolve("shop-" + System.nanoTime())),
            Map.of());
    try {
      oracle.server.dump();
      oracle.server.restore();
      application(oracle.server, seconds, 5);
      oracle.server.fresh(LoggingServer.DATABASE);
      oracle.server.startLogging();
      new Arrivals(SESSIONS, rate * length, rate).run(oracle.shop, oracle.server.production);
      return oracle;
    } catch (Exception e) {
      oracle.close();
      throw e;
    }
  }

  /** Counts the rows that one side has more of, on the side that has more such rows. */
  private static int differing(List<String> expected, List<String> found) {
    List<String> missing = new ArrayList<>(expected);
    long extra = found.stream().filter(row -> !missing.remove(row)).count();
    return Math.max(missing.size(), (int) extra);
  }
}
