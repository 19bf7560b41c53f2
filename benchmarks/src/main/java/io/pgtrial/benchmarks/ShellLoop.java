package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Latencies;
import io.pgtrial.launch.Secrets;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Scripts;
import io.pgtrial.postgres.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A cold test as one would make it by hand, on a cluster of its own with the scenario's data. */
final class ShellLoop {
  private final Cluster cluster;
  private final String query;

  ShellLoop(Workbench bench, Scenario scenario) throws IOException, InterruptedException {
    cluster = new Cluster(bench.postgres, bench.account, bench.folder.resolve(scenario.workload()));
    cluster.create(Secrets.generate(), true);
    query = ((Scripts) scenario.job().statements()).scripts().getFirst().text();
    run(String.join("\n", scenario.dataset().setup()) + "\nVACUUM (FREEZE, ANALYZE);", 1);
  }

  double millisEach(int cycles) throws IOException, InterruptedException {
    return Latencies.millis(Double.parseDouble(run(query, cycles).strip())) / cycles;
  }

  private String run(String sql, int cycles) throws IOException, InterruptedException {
    try (InputStream script =
        requireNonNull(ShellLoop.class.getResourceAsStream("/cold-loop.sh"))) {
      return Workbench.run(
          cluster
              .account()
              .command(
                  List.of(
                      "bash",
                      "-c",
                      new String(script.readAllBytes(), UTF_8),
                      "cold-loop",
                      cluster.installation().prefix() + "/bin",
                      cluster.dataDirectory().toString(),
                      sql,
                      String.valueOf(cycles))));
    }
  }
}
