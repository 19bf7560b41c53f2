package io.pgtrial.benchmarks;

import io.pgtrial.agent.driver.Driver;
import io.pgtrial.agent.driver.DriverSession;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.agent.trial.WarmDriver;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.document.Durations;
import io.pgtrial.driver.Slice;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Transport;
import io.pgtrial.postgres.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.hipparchus.stat.StatUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Compares the engine, in a driver JVM like a trial's, with pgbench on the same server. */
@Command(
    name = "calibrate",
    description = "Run the engine and pgbench 18 in random pairs, and print their ratios.")
public final class Calibration extends Benchmark {
  private static final int SCALE = 10;
  private static final int LOAD_SCALE = 50;
  private static final int MANY_CLIENTS = 1000;
  private static final Duration SLICE = Duration.ofMillis(200);

  /**
   * These settings remove waits for the disk and for vacuum, which would hide the cost of the
   * clients.
   */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "shared_buffers",
          "1GB",
          "max_connections",
          "200",
          "synchronous_commit",
          "off",
          "autovacuum",
          "off",
          "max_wal_size",
          "16GB",
          "checkpoint_timeout",
          "1h",
          Cluster.SOCKET_FOLDERS,
          Pgbench.SOCKET_FOLDER);

  enum Part {
    THROUGHPUT,
    LAG,
    LOAD,
    GENERATED,
    MEMORY
  }

  @Parameters(paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Part> parts = List.of(Part.values());

  @Option(
      names = "--seconds",
      description = "Of each pair of sliced runs, or of each whole run. Default: ${DEFAULT-VALUE}.")
  private int seconds = 2;

  @Option(names = "--types", split = ",", description = "Default: ${DEFAULT-VALUE}.")
  private List<String> types = List.of("select-only", "tpcb");

  @Option(names = "--clients", split = ",", description = "Default: ${DEFAULT-VALUE}.")
  private List<Integer> clientCounts = List.of(1, 8, 64);

  @Option(names = "--protocols", split = ",", description = "Default: ${DEFAULT-VALUE}.")
  private List<String> protocols = List.of("simple", "prepared");

  @Option(names = "--transport", description = "Default: ${DEFAULT-VALUE}.")
  private Transport transport = Transport.TCP;

  private Calibration() {
    super(10);
  }

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Calibration()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    try (Workbench bench = new Workbench()) {
      for (Part part : parts) {
        switch (part) {
          case THROUGHPUT -> throughput(bench);
          case LAG -> {
            System.out.println(SideBySide.heading("mean schedule lag, ms", "pgbench"));
            System.out.println(
                timed(bench, "select-only", 8, "prepared", 5000)
                    .ratio(Figures::lagMillis)
                    .row("5,000 tps, 8 clients"));
          }
          case LOAD -> load(bench);
          case GENERATED -> GeneratedLoad.compare(bench, pairs);
          case MEMORY -> memory(bench);
        }
      }
    }
    return 0;
  }

  private void throughput(Workbench bench) throws Exception {
    Map<String, SideBySide<Figures>> cells = new LinkedHashMap<>();
    for (String type : types) {
      for (int clients : clientCounts) {
        for (String protocol : protocols) {
          String name = type + ", " + clients + ", " + protocol;
          System.err.println("measuring " + name);
          cells.put(name, timed(bench, type, clients, protocol, 0));
        }
      }
    }
    print("tps: workload, clients, protocol", cells, Figures::tps);
    print("client CPU for each transaction, µs", cells, Figures::cpuMicrosEach);
  }

  /** Each cell gets a fresh copy of the data and a new driver, warmed as an agent warms it. */
  private SideBySide<Figures> timed(
      Workbench bench, String type, int clients, String protocol, int rate) throws Exception {
    Scenario scenario =
        Workbench.scenario(
            "type: %s, scale: %s, clients: %s, protocol: %s, duration: %sms%s"
                .formatted(
                    type,
                    SCALE,
                    clients,
                    protocol,
                    (rate > 0 ? 1000 : 500) * seconds,
                    rate > 0 ? ", rate: " + rate : ""));
    String options =
        "--no-vacuum -b %s -c %s -j %s -M %s -T %s%s"
            .formatted(
                type,
                clients,
                Math.min(clients, Runtime.getRuntime().availableProcessors()),
                protocol,
                seconds,
                rate > 0 ? " -R " + rate : "");
    return compare(bench, scenario, options);
  }

  private void load(Workbench bench) throws Exception {
    System.out.println(SideBySide.heading("load, ms", "pgbench -i"));
    System.out.println(
        compare(
                bench,
                Workbench.scenario("type: load, scale: " + LOAD_SCALE),
                "-i -q -s " + LOAD_SCALE)
            .ratio(Figures::elapsedMillis)
            .row("scale " + LOAD_SCALE));
  }

  private SideBySide<Figures> compare(Workbench bench, Scenario scenario, String pgbenchOptions)
      throws Exception {
    try (TestedServer target = bench.start(scenario.dataset(), SETTINGS);
        WarmDriver warm = new WarmDriver(List.of(scenario.job()), 1)) {
      Driver driver = warm.get(bench.empty());
      // While pgbench is stopped, it keeps its row locks, so it needs tables of its own.
      target
          .admin()
          .execute(
              "CREATE DATABASE for_pgbench OWNER %s TEMPLATE %s"
                  .formatted(target.workload().user(), target.database()));
      Pgbench pgbench = new Pgbench(bench.postgres, target, "for_pgbench", transport);
      if (scenario.job().stop().timed() && scenario.job().rate() == null) {
        return inSlices(driver, scenario.job(), target, pgbench, pgbenchOptions);
      }
      return SideBySide.measure(
          pairs,
          () -> Figures.of(run(driver, scenario.job(), target)),
          () -> pgbench.run(pgbenchOptions));
    }
  }

  private void memory(Workbench bench) throws Exception {
    Map<String, String> settings = new HashMap<>(SETTINGS);
    settings.put("max_connections", String.valueOf(MANY_CLIENTS + 10));
    String keys =
        "type: select-only, protocol: prepared, scale: %s, clients: %s, duration: "
            .formatted(SCALE, MANY_CLIENTS);
    Scenario brief = Workbench.scenario(keys + 3 * seconds + "s");
    Scenario lasting = Workbench.scenario(keys + 30 * seconds + "s");
    try (TestedServer target = bench.start(brief.dataset(), settings)) {
      System.out.printf(
          "%n| 1,000 clients in a 256 MB heap | transactions | the driver's peak resident memory, MB |%n| --- | --- | --- |%n");
      for (Scenario scenario : List.of(brief, lasting)) {
        try (WarmDriver warm = new WarmDriver(List.of(scenario.job()), 1)) {
          Driver driver = warm.get(bench.empty());
          long transactions = run(driver, scenario.job(), target).count(Metric.TRANSACTIONS);
          System.out.printf(
              Locale.ROOT,
              "| %s | %,d | %d |%n",
              Durations.format(scenario.leastDuration()),
              transactions,
              peakMegabytes(driver));
        }
      }
    }
  }

  /**
   * Both clients stay connected, and take turns of a fifth of a second, so that most of the host's
   * drift cancels. The first pair is thrown away.
   */
  private SideBySide<Figures> inSlices(
      Driver driver, Job job, TestedServer target, Pgbench pgbench, String options)
      throws Exception {
    SideBySide<Figures> results = new SideBySide<>(new ArrayList<>(), new ArrayList<>());
    for (int pair = 0; pair <= pairs; pair++) {
      try (DriverSession session = driver.begin(job, pair)) {
        session.connect(clientsOf(target));
        AtomicBoolean done = new AtomicBoolean();
        Callable<Boolean> ourTurn =
            () ->
                done.get()
                    || done.compareAndSet(
                        false, session.measure(new Slice(1, SLICE), _ -> {}).last());
        Figures theirs = pgbench.runInSlices(options, job.clients(), SLICE, ourTurn);
        while (!done.get()) {
          ourTurn.call();
        }
        if (pair > 0) {
          results.ours().add(Figures.of(session.result().metrics()));
          results.theirs().add(theirs);
        }
      }
    }
    return results;
  }

  private Endpoint clientsOf(TestedServer target) {
    return transport == Transport.UNIX
        ? target.workload().throughSocketIn(Pgbench.SOCKET_FOLDER)
        : target.workload();
  }

  private Metrics run(Driver driver, Job job, TestedServer target) throws InterruptedException {
    try (DriverSession session = driver.begin(job, System.nanoTime())) {
      session.connect(clientsOf(target));
      session.measure(Slice.whole(1), _ -> {});
      return session.result().metrics();
    }
  }

  private static long peakMegabytes(Driver driver) throws IOException {
    String status = Files.readString(Path.of("/proc/" + driver.process().pid() + "/status"));
    return Long.parseLong(
            Pattern.compile("VmHWM:\\s+(\\d+)")
                .matcher(status)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1))
        >> 10;
  }

  private static void print(
      String what, Map<String, SideBySide<Figures>> cells, ToDoubleFunction<Figures> figure) {
    System.out.println(SideBySide.heading(what, "pgbench"));
    cells.forEach((name, cell) -> System.out.println(cell.ratio(figure).row(name)));
    double overall =
        StatUtils.geometricMean(
            cells.values().stream().mapToDouble(cell -> cell.ratio(figure).value()).toArray());
    System.out.printf(Locale.ROOT, "| geometric mean | | | %.2f |%n", overall);
  }
}
