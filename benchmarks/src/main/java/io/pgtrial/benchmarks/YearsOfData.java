package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.capacity.CapacityReport.Format;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Run;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** How the warehouse's answers slow down as it grows tenfold, and what a trial takes to store. */
@Command(
    name = "warehouse",
    description =
        "Time the service's answers on a large warehouse, beside one of a tenth of its size.")
public final class YearsOfData extends Benchmark {
  private static final int TRIALS_IN_A_RUN = 20;
  private static final int CALLS = 20;
  private static final String PLAN =
      """
      {name: seed, rounds: 5, variants: [{postgres: 17}, {postgres: 18}],
       workloads: [{name: mix, type: tpcb, scale: 1, clients: 2, rate: [200, 400], slo: {latency_p99_ms: 500}, duration: 2s}]}
      """;

  /** A service, and one of the runs in its warehouse. */
  private record Side(ServiceClient service, String run) {
    double millis(Consumer<Side> question) throws Exception {
      return Workbench.millis(() -> Collections.nCopies(CALLS, this).forEach(question)) / CALLS;
    }
  }

  @Option(
      names = "--trials",
      description = "In the large one, each with 100 samples. Default: ${DEFAULT-VALUE}.")
  private int trials = 100_000;

  YearsOfData() {
    super(10);
  }

  @Override
  void measure(Workbench bench) throws Exception {
    try (Replicas large = Replicas.of(pgtrial, bench, 1);
        Replicas small = Replicas.of(pgtrial, bench, 1)) {
      Side ours = new Side(large.services.getFirst(), fill(large, bench, trials));
      Side theirs = new Side(small.services.getFirst(), fill(small, bench, trials / 10));
      Map<String, String> series =
          Map.of("plan", "plan-1", "variant", "pg18", "scenario", "rate=200");
      Map<String, Consumer<Side>> questions = new LinkedHashMap<>();
      questions.put("one run's report", side -> side.service.report(side.run));
      questions.put("one series", side -> side.service.history(List.copyOf(series.entrySet())));
      questions.put("the first page of runs", side -> side.service.runs(List.of()));
      questions.put("the organisation's report", side -> side.service.capacity(Format.JSON));

      SideBySide.heading("ms", "a tenth of the size");
      for (String name : questions.keySet()) {
        Consumer<Side> question = requireNonNull(questions.get(name));
        SideBySide.print(name, pairs, () -> ours.millis(question), () -> theirs.millis(question));
      }
      long samples =
          large.count(
              "SELECT sum(pg_total_relation_size(relid)) FROM pg_partition_tree('warehouse.samples')");
      System.out.printf(
          "%n%s trials and %s samples; bytes for each trial without its samples: %s; for each sample: %s%n",
          large.count("SELECT count(*) FROM warehouse.trials"),
          large.count("SELECT count(*) FROM warehouse.samples"),
          (large.count("SELECT pg_database_size(current_database())") - samples) / trials,
          samples / (100L * trials));
    }
  }

  /**
   * Fills the warehouse with copies of one real run, a hundred for each plan, and adds a service
   * for each plan. Returns one of the runs.
   */
  private String fill(Replicas side, Workbench bench, int count)
      throws IOException, SQLException, InterruptedException {
    ServiceClient service = side.services.getFirst();
    Process agent = side.startAgent(pgtrial, bench);
    try {
      Run seed = service.run(service.submit(PLAN, "seed").id().toString(), Duration.ofMinutes(10));
      if (seed.outcome() != Outcome.PASSED) {
        throw new IOException("the run to copy did not pass: " + seed);
      }
    } finally {
      agent.destroy();
      agent.waitFor();
    }
    int runs = count / TRIALS_IN_A_RUN;
    String script = IOUtils.resourceToString("/copy-run.sql", UTF_8);
    side.warehouse.execute("SET pgtrial.copies = " + runs, script, "VACUUM ANALYZE", "CHECKPOINT");
    StringBuilder demand =
        new StringBuilder("service,plan,workload,variant,instance_class,peak_tps,growth_per_month");
    for (int plan = 0; plan < Math.ceilDiv(runs, 100); plan++) {
      demand.append("\nservice-%1$s,plan-%1$s,mix,pg17,benchmark,100,4%%".formatted(plan));
    }
    service.replaceDemand(demand.toString());
    return side.warehouse
        .value("SELECT run_id FROM reporting.runs WHERE name = 'plan-1'")
        .orElseThrow();
  }
}
