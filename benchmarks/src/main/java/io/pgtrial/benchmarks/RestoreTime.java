package io.pgtrial.benchmarks;

import static io.pgtrial.report.Figures.bytes;

import io.pgtrial.agent.dataset.DatasetBuilder;
import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.dataset.Datasets;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.plan.Dataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A large dump's restore by the agent, beside pg_restore alone. */
@Command(
    name = "restore",
    description = "Time the restore of a dump beside pg_restore, and watch the heap meanwhile.")
public final class RestoreTime extends Benchmark {
  @Option(
      names = "--rows",
      description = "Each is about 150 bytes as SQL. Default: ${DEFAULT-VALUE}.")
  private int rows = 7_000_000;

  RestoreTime() {
    super(3);
  }

  @Override
  void measure(Workbench bench) throws Exception {

    Path dump = bench.folder.resolve("large.dump");
    Dataset source =
        Workbench.scenario(
                "type: sql, query: SELECT, prepare: none, setup: \"CREATE TABLE t AS SELECT n, md5(n::text) AS a, repeat(md5((-n)::text), 3) AS b, now()::date - n %% 1000 AS day FROM generate_series(1, %s) AS n; ALTER TABLE t ADD PRIMARY KEY (n); CREATE INDEX ON t (day)\""
                    .formatted(rows))
            .dataset();
    try (TestedServer target = bench.start(source, Map.of())) {
      run(bench, target, "pg_dump", "-Fc", "--compress=0", "--no-owner", "--file=" + dump);
    }
    Datasets datasets = bench.datasets("datasets: {large: {dump: large.dump, version: 1}}");
    Dataset restored =
        Workbench.scenario("type: sql, query: SELECT, dataset: large, prepare: none, reset: never")
            .dataset();

    SideBySide.heading("a dump of " + bytes((double) Files.size(dump)) + ", ms", "pg_restore");
    SideBySide.print(
        "custom format",
        pairs,
        () -> byAgent(bench, datasets, restored),
        () -> byPgRestore(bench, dump));
    System.out.printf(
        "%nThe heap was limited to %s.%n", bytes((double) Runtime.getRuntime().maxMemory()));
  }

  /** Times the agent's whole build: the new cluster, the restore and the clean stop. */
  private static double byAgent(Workbench bench, Datasets datasets, Dataset dataset)
      throws Exception {
    DatasetUse use = DatasetUse.shared(dataset);
    double millis = Workbench.millis(() -> datasets.workingCopy(bench.postgres, true, use));
    datasets.release();
    return millis;
  }

  /** The server has the settings of the agent's builds, and only pg_restore itself is timed. */
  private static double byPgRestore(Workbench bench, Path dump) throws Exception {
    try (TestedServer target = bench.start(Dataset.EMPTY, DatasetBuilder.SETTINGS)) {
      return Workbench.millis(
          () -> run(bench, target, "pg_restore", "--no-owner", dump.toString()));
    }
  }

  private static void run(Workbench bench, TestedServer target, String program, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder command = bench.client(target.workload(), program, arguments);
    command.command().add(1, "--dbname=" + target.database());
    Workbench.run(command);
  }
}
