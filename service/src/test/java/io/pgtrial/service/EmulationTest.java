package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Scalability;
import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.api.run.Why;
import io.pgtrial.report.RunCapacityWording;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EmulationTest extends ServiceTestBase {
  @Test
  void anEmulatedResultIsMarkedWhereverItAppearsAndKeptApart() {
    FakeAgent agent = agent("a");
    String plan =
        plan("gates: [{workload: scan, max_regression: 50%}]\n")
            .replace("name: scan\n", "name: " + pool + "\n");
    String real = measure(agent, plan);
    agent.disk = disk("gp3", 1, 2000);
    String emulated = measure(agent, plan + "disk: gp3");

    Report report = awaitReport(emulated);
    assertThat(
            Stream.of(
                report.findings().results().getFirst().emulated(),
                report.findings().comparisons().getFirst().hardware().emulated(),
                report.findings().comparisons().getFirst().hardware().baselineEmulated(),
                report.findings().gates().getFirst().emulated()))
        .containsOnly("gp3");
    assertThat(report.notes())
        .anyMatch(note -> note.contains("gp3 read in 1.00 ms"))
        .anyMatch(note -> note.contains("could not drive the disk gp3 to its limits"));
    Map.of(
            "markdown",
            "emulating gp3",
            "html",
            "emulating gp3",
            "junit",
            "emulated hardware",
            "csv",
            ",gp3",
            "trials-csv",
            ",gp3")
        .forEach(
            (format, mark) -> {
              assertThat(report(emulated, format)).as(format).contains(mark);
              assertThat(report(real, format)).as(format).doesNotContain(mark);
            });
    for (String view : List.of("trials", "results", "comparisons", "gates", "history")) {
      assertThat(
              asReader(
                  "SELECT DISTINCT emulated FROM reporting.%s WHERE run_id = '%s'"
                      .formatted(view, emulated)))
          .as(view)
          .containsExactly("gp3");
    }
    assertThat(
            asReader(
                "SELECT DISTINCT series_id FROM reporting.history WHERE plan = '" + pool + "'"))
        .hasSize(4);
    assertThat(
            asReader(
                "SELECT run_id FROM reporting.version_comparison WHERE run_name = '" + pool + "'"))
        .containsExactly(real);
  }

  @Test
  void aScalabilityFitOnEmulatedHardwareIsMarked() {
    FakeAgent agent = agent("a");
    agent.disk = disk("gp3", 1, 3000);
    String run =
        submit(plan("disk: gp3").replace("type: seq-scan", "type: tpcb, clients: [1, 2, 4]"));
    agent.lease();
    for (int clients : List.of(1, 2, 4)) {
      agent.scenario = "clients=" + clients;
      agent.clients = clients;
      agent.moreMetrics = Metrics.NONE.with(Metric.TPS, 1000 * Math.sqrt(clients));
      agent.send(agent.valid(1, "pg17", 1));
    }
    agent.end(Ending.COMPLETED);

    List<Scalability> fits = awaitReport(run).findings().scalability();

    assertThat(fits).extracting(Scalability::emulated).containsExactly("gp3");
    assertThat(RunCapacityWording.scalability(fits).rows().getLast().cells())
        .contains("pg17, emulating gp3");
    assertThat(asReader("SELECT emulated FROM reporting.scalability WHERE run_id = '" + run + "'"))
        .containsExactly("gp3");
  }

  @Test
  void aGainOnOtherHardwareIsNotCreditedToSettings() {
    FakeAgent agent = agent("a");
    String run =
        submit(
            plan("")
                .replace(
                    "{postgres: 18}",
                    "{name: pg18, postgres: 18, disk: io2, settings: {work_mem: 8MB}}"));
    agent.lease();
    for (int round = 1; round <= 3; round++) {
      agent.disk = null;
      agent.send(agent.valid(round, "pg17", 200 + round));
      agent.disk = disk("io2", 0.5, 3000);
      agent.send(agent.valid(round, "pg18", 100));
    }
    agent.end(Ending.COMPLETED);

    Report report = awaitReport(run);
    assertThat(report.recommendations().getFirst().advice()).contains("Its hardware differs");
    assertThat(report.recommendations().getFirst().postgresqlConf()).isEmpty();
    assertThat(report.findings().comparisons().getFirst().why().differences())
        .contains(
            new Why.Difference(
                Why.Kind.SETTING, "hardware", "the host's own", "emulated io2", null, null));
    assertThat(report(run, "markdown")).contains("emulating io2 for pg18");
  }

  @Test
  void aSweepOfDisksGetsAChartOfSpeedupByLatency() {
    FakeAgent agent = agent("a");
    String run = submit(plan("").replace("type: seq-scan", "type: seq-scan, disk: [1ms, 5ms]"));
    agent.lease();
    for (int round = 1; round <= 3; round++) {
      for (int latency : List.of(1, 5)) {
        agent.scenario = "disk=" + latency + "ms";
        agent.disk = disk(latency + "ms", latency, 3000);
        agent.sendRound(round, 100L * latency + 100, 100);
      }
    }
    agent.end(Ending.COMPLETED);
    awaitReport(run);

    assertThat(report(run, "html"))
        .contains("Speedup by latency: scan", "pg18 on 1ms: 2.00x", "pg18 on 5ms: 6.00x");
  }

  @Test
  void anEmulatedOptionIsPricedBesideTheCurrentOneButIsNeverItsSaving() {
    FakeAgent agent = new FakeAgent(admin, pool, Map.of("pool", pool, "instance_class", "box"));
    String run =
        submit(
            plan("")
                .replace("name: scan\n", "name: " + pool + "\n")
                .replace("{postgres: 18}", "{name: pg18, postgres: 18, disk: gp3}")
                .replace(
                    "type: seq-scan",
                    "type: tpcb, duration: 1s, rate: [1000, 2000], slo: {latency_p99_ms: 20}"));
    agent.lease();
    agent.moreMetrics = Metrics.NONE.with(Metric.TRANSACTIONS, 1000);
    for (int rate : List.of(1000, 2000)) {
      agent.scenario = "rate=" + rate;
      agent.rate = (double) rate;
      agent.disk = null;
      agent.send(agent.valid(1, "pg17", rate == 1000 ? 5 : 500));
      agent.disk = disk("gp3", 1, 3000);
      agent.send(agent.valid(1, "pg18", 5));
    }
    agent.end(Ending.COMPLETED);
    awaitReport(run);

    CapacityReport report =
        admin.replaceDemand(
            """
        prices: {box: 500, box+gp3: 300}
        services: [{service: s, plan: %s, workload: scan, variant: pg17, instance_class: box, peak_tps: 600}]
        """
                .formatted(pool));

    CapacityReport.Service service = report.services().getFirst();
    assertThat(service.current().emulated()).isNull();
    assertThat(service.options())
        .extracting(
            CapacityReport.Option::instanceClass,
            CapacityReport.Option::emulated,
            CapacityReport.Option::monthlySaving)
        .containsExactly(tuple("box+gp3", "gp3", 200.0));
    assertThat(service.best()).isNull();
    assertThat(send("GET", "/capacity?format=markdown", "").body()).contains("(emulated)");
  }

  private String measure(FakeAgent agent, String plan) {
    String run = submit(plan);
    agent.lease();
    for (int round = 1; round <= 3; round++) {
      agent.sendRound(round, 200 + round, 100);
    }
    agent.end(Ending.COMPLETED);
    awaitReport(run);
    return run;
  }

  private static String report(String run, String format) {
    return send("GET", "/runs/" + run + "/report?format=" + format, "").body();
  }

  private static TrialDisk disk(String name, double latency, long deliveredIops) {
    return new TrialDisk(
        name,
        new TrialDisk.Speed(latency, latency, 3000L, null),
        new TrialDisk.Speed(latency, latency, deliveredIops, null),
        131072,
        0.0);
  }
}
