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

  FleetScale() {
    super(10);
  }

  @Override
  void measure(Workbench bench) throws Exception {
    boolean sound = true;
    if (hosts > 0) {
      try (Replicas replicas = Replicas.of(pgtrial, bench, 2)) {
        SimulatedFleet.Outcome outcome = new SimulatedFleet(replicas, seconds).run(hosts);
        System.out.println(hosts + " hosts: " + outcome);
        sound =
            outcome.sent() == outcome.stored() && outcome.overlaps() == 0 && replicas.isAlive(1);
      }
    }
    try (Replicas replica = Replicas.of(pgtrial, bench, 1)) {
      Ingest ingest = new Ingest(replica);
      SideBySide.heading("samples a second", "COPY");
      ingest.compare("batches of 2,000", pairs, 2000, 20);
      ingest.compare("batches of 2", pairs, 2, 500);
    }
    if (!sound) {
      throw new IllegalStateException(
          "the fleet lost samples, shared a host or lost both replicas");
    }
  }
}
