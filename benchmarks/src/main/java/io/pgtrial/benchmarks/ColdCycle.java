package io.pgtrial.benchmarks;

import io.pgtrial.api.Latencies;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Compares a cold trial's whole cycle, with the service and its warehouse running, with a shell
 * loop.
 */
@Command(
    name = "cold-cycle",
    description = "Time a cold trial beside a loop of pg_ctl stop, evict, pg_ctl start and psql.")
public final class ColdCycle extends Benchmark {
  private static final int CYCLES = 5;

  @Option(names = "--rows", description = "In the table. Default: ${DEFAULT-VALUE}.")
  private int rows = 500_000;

  ColdCycle() {
    super(10);
  }

  @Override
  void measure(Workbench bench) throws Exception {
    try (LocalUp up = new LocalUp(pgtrial, bench)) {
      SideBySide.heading("cold cycle, ms", "shell loop");
      for (String type : List.of("bitmap-scan", "seq-scan")) {
        String keys = "type: " + type + ", rows: " + rows;
        ShellLoop shell = new ShellLoop(bench, Workbench.scenario(keys));
        SideBySide.print(type, pairs, () -> trialMillis(up, keys), () -> shell.millisEach(CYCLES));
      }
    }
  }

  /**
   * Times from the start of one trial to the start of the next, so that nothing in between is left
   * out.
   */
  private static double trialMillis(LocalUp up, String keys) throws IOException {
    String plan =
        "{name: cycle, rounds: %s, variants: [{postgres: 18}], workloads: [{%s}]}"
            .formatted(CYCLES + 1, keys);
    Report report = up.run(plan);
    List<Trial> trials = report.trials();
    if (trials.stream().filter(trial -> trial.status() == TrialStatus.VALID).count() <= CYCLES) {
      throw new IOException("not every trial was valid: " + report.run().reason());
    }
    Duration all = Duration.between(trials.getFirst().startedAt(), trials.getLast().startedAt());
    return Latencies.millis((double) all.toNanos()) / CYCLES;
  }
}
