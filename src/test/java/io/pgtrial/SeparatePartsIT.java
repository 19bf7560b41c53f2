package io.pgtrial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.service.ContractProxy;
import io.pgtrial.service.TestWarehouse;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * {@code server} on an external warehouse, {@code agent} elsewhere, and the CLI as a CI job uses
 * it.
 */
class SeparatePartsIT {
  private static final String TOKEN = "first-token";

  /** In every build, FaultsIT kills an agent and ContractTest checks every operation. */
  @Tag("soak")
  @Test
  void runSurvivesItsAgentsDeathAndAllTrafficKeepsTheContract() throws Exception {
    try (TestWarehouse warehouse = TestWarehouse.start();
        Machine central = new Machine();
        Machine lab = Machine.withPostgres();
        Machine laptop = new Machine()) {
      central.environment.putAll(
          Map.of("PGTRIAL_DB_URL", warehouse.url(), "PGTRIAL_ADMIN_TOKEN", TOKEN));
      URI service =
          URI.create(central.start("server", "--port", "0").awaitOutput("is up at (\\S+)"));
      try (ContractProxy proxy = new ContractProxy(service)) {
        lab.environment.put("PGTRIAL_SERVER", proxy.url().toString());
        laptop.environment.putAll(
            Map.of("PGTRIAL_SERVER", proxy.url().toString(), "PGTRIAL_TOKEN", "wrong"));
        assertThat(laptop.start("runs").exits(2).err()).contains("does not know this token");
        assertThat(lab.start("agent", "--host", "lab-1").exits(4).err())
            .contains("set PGTRIAL_TOKEN");

        lab.environment.put("PGTRIAL_TOKEN", TOKEN);
        Machine.Command agent = startAgent(lab);
        laptop.environment.put("PGTRIAL_TOKEN", TOKEN);
        String plan =
            laptop.plan(
                """
                hosts: {env: lab}
                rounds: 4
                variants: [{postgres: 17}, {postgres: 18}]
                workloads: [{type: sql, query: SELECT pg_sleep(1.2)}]
                """);
        Machine.Command run = laptop.start("run", plan, "--json");
        await()
            .atMost(Machine.PATIENCE)
            .until(
                () ->
                    !Machine.query(
                            warehouse.url(), "select 1 from reporting.trials where round = 2")
                        .isEmpty());

        agent.process().children().forEach(ProcessHandle::destroyForcibly);
        agent.exits(4);
        lab.awaitNoProcess();
        lab.environment.remove("PGTRIAL_TOKEN");
        startAgent(lab);

        Report report = Json.read(run.exits(0).out(), Report.class);
        assertThat(report.findings().comparisons())
            .extracting(Comparison::host, it -> it.ratio().pairs())
            .containsExactly(tuple("lab-1", 4));
        assertThat(report.trials())
            .filteredOn(trial -> trial.status() == TrialStatus.VALID)
            .hasSize(8)
            .extracting(Trial::attempt)
            .contains(1, 2);
        assertThat(proxy.takeViolations()).isEmpty();
        assertThat(proxy.succeeded())
            .contains(
                "POST /agents",
                "PUT /agents/{id}/host",
                "PUT /assignments/{id}/attempts/{attempt}/batches/{number}");
      }
    }
  }

  private static Machine.Command startAgent(Machine lab) throws IOException {
    Machine.Command agent = lab.start("agent", "--host", "lab-1", "--label", "env=lab");
    agent.awaitOutput("agent on (\\S+) is up");
    return agent;
  }
}
