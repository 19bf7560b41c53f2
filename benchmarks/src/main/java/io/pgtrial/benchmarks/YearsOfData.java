package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Latencies;
import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Run;
import io.pgtrial.postgres.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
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

  @Option(
      names = "--trials",
      description = "In the large one, each with 100 samples. Default: ${DEFAULT-VALUE}.")
  private int trials = 100_000;

  private YearsOfData() {
    super(10);
  }

  public static void main(String[] args) {
    new YearsOfData().runAndExit(args);
  }

  @Override
  public Integer call() throws Exception {
    try (Workbench bench = new Workbench();
        Replicas large =
            new Replicas(
                new ProcessBuilder(pgtrial),
                bench.postgres,
                Folders.create(bench.folder.resolve("large")),
                1);
        Replicas small =
            new Replicas(
                new ProcessBuilder(pgtrial),
                bench.postgres,
                Folders.create(bench.folder.resolve("small")),
                1)) {
      Map<Replicas, String> runs =
          Map.of(large, fill(large, bench, trials), small, fill(small, bench, trials / 10));
      Map<String, BiConsumer<ServiceClient, String>> questions = new LinkedHashMap<>();
      questions.put("one run's report", ServiceClient::report);
      questions.put(
          "one series",
          (service, _) ->
              service.history(
                  List.of(
                      Map.entry("plan", "plan-1"),
                      Map.entry("variant", "pg18"),
                      Map.entry("scenario", "rate=200"))));
      questions.put("the first page of runs", (service, _) -> service.runs(List.of()));
      questions.put(
          "the organisation's report",
          (service, _) -> service.capacity(CapacityReport.Format.JSON));

      System.out.println(SideBySide.heading("ms", "a tenth of the size"));
      for (Map.Entry<String, BiConsumer<ServiceClient, String>> question : questions.entrySet()) {
        Function<Replicas, Callable<Double>> timed =
            side ->
                () ->
                    millisEach(
                        () ->
                            question
                                .getValue()
                                .accept(side.services.getFirst(), requireNonNull(runs.get(side))));
        System.out.println(
            SideBySide.measure(pairs, timed.apply(large), timed.apply(small))
                .ratio(millis -> millis)
                .row(question.getKey()));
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
    return 0;
  }

  /**
   * Fills the warehouse with copies of one real run, a hundred for each plan, and adds a service
   * for each plan. Returns one of the runs.
   */
  private String fill(Replicas side, Workbench bench, int count)
      throws IOException, SQLException, InterruptedException {
    ServiceClient service = side.services.getFirst();
    Process agent = side.startAgent(new ProcessBuilder(pgtrial), bench);
    try {
      Run seed = service.submit(PLAN, "seed");
      if (service.run(seed.id().toString(), Duration.ofMinutes(10)).outcome() != Outcome.PASSED) {
        throw new IOException(
            "the run to copy did not pass: " + service.run(seed.id().toString(), Duration.ZERO));
      }
    } finally {
      agent.destroy();
      agent.waitFor();
    }
    int runs = count / TRIALS_IN_A_RUN;
    try (InputStream script =
        requireNonNull(YearsOfData.class.getResourceAsStream("/copy-run.sql"))) {
      side.warehouse.execute(
          "SET pgtrial.copies = " + runs,
          new String(script.readAllBytes(), UTF_8),
          "VACUUM ANALYZE",
          "CHECKPOINT");
    }
    service.replaceDemand(
        IntStream.range(0, Math.ceilDiv(runs, 100))
            .mapToObj(
                number -> "service-%1$s,plan-%1$s,mix,pg17,benchmark,100,4%%".formatted(number))
            .collect(
                joining(
                    "\n",
                    "service,plan,workload,variant,instance_class,peak_tps,growth_per_month\n",
                    "")));
    return side.warehouse
        .value("SELECT run_id FROM reporting.runs WHERE name = 'plan-1'")
        .orElseThrow();
  }

  private static double millisEach(Runnable call) {
    long start = System.nanoTime();
    IntStream.range(0, CALLS).forEach(_ -> call.run());
    return Latencies.millis((double) (System.nanoTime() - start)) / CALLS;
  }
}
