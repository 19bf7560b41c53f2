package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.Latencies;
import io.pgtrial.launch.Secrets;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Scripts;
import io.pgtrial.postgres.Cluster;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.IOUtils;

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
    String script = IOUtils.resourceToString("/cold-loop.sh", UTF_8);
    String programs = cluster.installation().prefix() + "/bin";
    String data = cluster.dataDirectory().toString();
    List<String> loop =
        List.of("bash", "-c", script, "cold-loop", programs, data, sql, String.valueOf(cycles));
    return Workbench.run(cluster.account().command(loop));
  }
}
