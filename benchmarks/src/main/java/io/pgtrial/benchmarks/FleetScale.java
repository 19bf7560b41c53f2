package io.pgtrial.benchmarks;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures the service under a large fleet, and its highest rate of ingest. */
@Command(
    name = "fleet",
    description =
        "Serve simulated agents from two replicas, kill one, and then measure ingest beside COPY.")
public final class FleetScale extends Benchmark {
  @Option(names = "--hosts", description = "0 to measure ingest only. Default: ${DEFAULT-VALUE}.")
  private int hosts = 500;

  @Option(names = "--seconds", description = "Of each run. Default: ${DEFAULT-VALUE}.")
  private int seconds = 60;

  private FleetScale() {
    super(10);
  }

  public static void main(String[] args) {
    new FleetScale().runAndExit(args);
  }

  @Override
  public Integer call() throws Exception {
    boolean sound = true;
    if (hosts > 0) {
      try (Workbench bench = new Workbench();
          Replicas replicas =
              new Replicas(new ProcessBuilder(pgtrial), bench.postgres, bench.folder, 2)) {
        SimulatedFleet.Outcome outcome = new SimulatedFleet(replicas, seconds).run(hosts);
        System.out.println(hosts + " hosts: " + outcome);
        sound =
            outcome.sent() == outcome.stored() && outcome.overlaps() == 0 && replicas.isAlive(1);
      }
    }
    try (Workbench bench = new Workbench();
        Replicas replica =
            new Replicas(new ProcessBuilder(pgtrial), bench.postgres, bench.folder, 1)) {
      Ingest ingest = new Ingest(replica);
      System.out.println(SideBySide.heading("samples a second", "COPY"));
      System.out.println(ingest.measure(pairs, 2000, 20).row("batches of 2,000"));
      System.out.println(ingest.measure(pairs, 2, 500).row("batches of 2"));
    }
    return sound ? 0 : 1;
  }
}
