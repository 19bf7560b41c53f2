package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.capacity.CapacityReport;
import io.pgtrial.api.capacity.CapacityReport.Option;
import io.pgtrial.api.run.AnswerFinding;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.Checked;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.LoadResult;
import io.pgtrial.api.run.Migrated;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Wait;
import io.pgtrial.report.Answer;
import io.pgtrial.report.CapacityWording;
import io.pgtrial.report.Charts;
import io.pgtrial.report.Figures;
import io.pgtrial.report.Outline;
import io.pgtrial.report.PlainText;
import io.pgtrial.report.RunOutline;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** The capacity of a replay under load. The log has 3,000 transactions, at 100 a second. */
class LoadTest extends ServiceTestBase {
  private static final int LOG_TPS = 100;
  private static final int TRANSACTIONS = 3000;
  private static final int QUICK = 5;
  private static final int SLOW = 240;

  private FakeAgent agent;
  private String run;
  private String speeds;

  @Test
  void searchSaysHowManyTimesTheTrafficEachVariantHoldsAndWhatGivesWay() {
    start("auto");
    for (int round = 1; round <= 3; round++) {
      agent.scenario = "speed=unlimited";
      agent.rate = null;
      agent.flags = List.of(Evidence.ORDER_LIMITED);
      agent.moreMetrics = Metrics.NONE.with(Metric.TPS, 900 + round);
      agent.send(agent.valid(round, "pg17", QUICK), agent.valid(round, "pg18", QUICK));
      for (double speed : List.of(3.08, 3.08, 3.36, 3.36, 3.67, 9.51, 9.51)) {
        agent.send(trial(round, "pg17", speed, speed <= (round == 1 ? 3.08 : 3.36) ? QUICK : SLOW));
      }
      agent.send(trial(round, "pg18", 9.51, QUICK), trial(round, "pg18", 9.51, QUICK));
    }
    Report report = end();

    assertThat(report.findings().capacities())
        .extracting(Capacity::speeds, Capacity::atLeast, Capacity::limitedBy)
        .containsExactly(
            tuple(new Capacity.Speeds(3.08, 3.08, 3.36, 100.0), false, null),
            tuple(
                new Capacity.Speeds(9.51, 9.51, 9.51, 100.0), true, Capacity.Limit.LOG_TOO_SHORT));
    assertThat(report.findings().capacities().getFirst().firstMiss().statements())
        .containsExactly(new Capacity.Slowed("commit", "COMMIT", QUICK, SLOW));
    assertThat(text(report))
        .containsSubsequence(
            "pg17 holds 3 times this traffic (3 to 3.3); WAL flushes give way first.",
            "pg18 holds at least 9.5 times this traffic; the log is too short to try a higher speed.",
            "pg17 at speed 3.36: A transaction waited 240 ms for WAL flushes (up from 5.00 ms)",
            "Under load",
            "too short to meet a checkpoint",
            "took 40% of the CPU time")
        .doesNotContain("unlimited", "waiting for earlier transactions whose");
    assertThat(
            asReader(
                "SELECT concat_ws(' ', speed, log_tps, gives_way, limited_by) FROM reporting.measured_capacity WHERE run_id = '"
                    + run
                    + "'"))
        .containsExactlyInAnyOrder("3.08 100 wal_flushes", "9.51 100 log_too_short");
  }

  @ParameterizedTest
  @CsvSource({
    "order_limited, waiting for earlier",
    "driver_saturated, the driver",
    "diverged, diverged"
  })
  void missThatIsNotTheServersGivesALowerBoundOrNothing(String flag, String why) {
    start("[1, 2]");
    agent.send(trial(1, "pg17", 1, QUICK), trial(1, "pg17", 2, SLOW, flag));
    agent.send(trial(1, "pg18", 1, SLOW, flag), trial(1, "pg18", 2, SLOW));
    Report report = end();

    assertThat(report.findings().capacities())
        .allMatch(each -> each.limitedBy().toString().equals(flag) && each.firstMiss() == null)
        .extracting(
            each -> each.speeds().speed(), Capacity::atLeast, each -> each.notEstablished() != null)
        .containsExactly(tuple(1.0, true, false), tuple(null, false, true));
    assertThat(Answer.of(report))
        .containsSubsequence(
            "pg17 holds at least this traffic; above that, ",
            why,
            "How much of this traffic pg18 holds is not established: ",
            why);
  }

  @Test
  void givenSpeedIsSaidToHoldOrNotBeforeItsGate() {
    start("3", "gates: [{workload: scan, metric: latency_p99_ms, max: 100}]");
    for (int round = 1; round <= 3; round++) {
      agent.send(trial(round, "pg17", 3, QUICK), trial(round, "pg18", 3, SLOW));
    }

    assertThat(Answer.of(end()))
        .startsWith(
            "pg17 holds 3 times this traffic. pg18 does not hold 3 times this traffic (p99 latency is 240 ms, and the slo allows 100 ms); WAL flushes give way first. ");
  }

  @ParameterizedTest
  @CsvSource({
    "'metric: latency_p99_ms, max: 100', true, PASSED",
    "'metric: latency_p99_ms, max: 100', false, INCONCLUSIVE",
    "'metric: latency_p99_ms, max_regression: 1%', true, PASSED",
    "'metric: latency_p99_ms, max_regression: 1%', false, INCONCLUSIVE",
    "'statement: read, max: 100', true, PASSED",
    "'statement: read, max: 100', false, INCONCLUSIVE",
    "'answers: same', true, PASSED",
    "'answers: same', false, INCONCLUSIVE"
  })
  void onlyAMigrationThatChangedSomethingPasses(String gate, boolean changed, Outcome outcome) {
    start("3", "gates: [{workload: scan, " + gate + "}]\non_inconclusive: pass");
    agent.migration = new Migrated(null, List.of(), 0, changed);
    for (int round = 1; round <= 3; round++) {
      // The noise leaves the gate on regression undecided, which this plan lets pass.
      agent.send(trial(round, "pg17", 3, QUICK), trial(round, "pg18", 3, QUICK + round - 2));
    }
    Report report = end();

    assertThat(report.run().outcome()).isEqualTo(outcome);
    assertThat(text(report).contains("the dump may have it already")).isNotEqualTo(changed);
  }

  @Test
  void everySpeedHasItsSplitOfLatencyAndItsDivergenceInvalidTrialsIncluded() {
    start("[1, 2, 20]");
    for (String variant : List.of("pg17", "pg18")) {
      agent.send(trial(1, variant, 1, QUICK), trial(1, variant, 2, QUICK, Evidence.PART_OF_LOG));
      agent.scenario = "speed=20";
      agent.send(agent.unmeasured(1, variant, TrialStatus.UNSUPPORTED, "the log would last 1.5s"));
    }
    agent.send(trial(2, "pg18", 2, SLOW, Evidence.DIVERGED));
    Report report = end();

    assertThat(report.findings().loads())
        .extracting(
            LoadResult::variant,
            LoadResult::speed,
            LoadResult::validTrials,
            LoadResult::divergedShare)
        .containsExactly(
            tuple("pg17", 1.0, 1, 0.0),
            tuple("pg17", 2.0, 1, 0.0),
            tuple("pg18", 1.0, 1, 0.0),
            tuple("pg18", 2.0, 1, 0.1));
    assertThat(report.findings().capacities().getFirst().limitedBy())
        .isEqualTo(Capacity.Limit.LOG_TOO_SHORT);
    assertThat(report.notes()).anyMatch(note -> note.contains("before the log did"));
    assertThat(text(report))
        .containsPattern("pg18 +2 +200 .* 4.00 +0.75 +0.25 +10.0% +1 of 2 +diverged");
    assertThat(
            asReader(
                "SELECT concat_ws(' ', latency_server_ms, latency_order_ms, diverged_share) FROM reporting.loads WHERE variant = 'pg18' AND speed = 2 AND run_id = '"
                    + run
                    + "'"))
        .containsExactly("4 0.75 0.1");
  }

  /** Growth of 10% a month is 3.14 times by the horizon, so one instance needs a speed of 4.48. */
  @Test
  void plannerTakesThePeakFromTheLogAndGivesALoneWriterNoMoreInstances() {
    measure("small", 2, 4);
    measure("large", 4, 8);

    CapacityReport report =
        admin.replaceDemand(
            """
            prices: {small: 100, large: 250}
            services:
              - {service: lone, %1$s}
              - {service: pair, %1$s, instances: 2}
              - {service: sharded, %1$s, scales_out: true}
              - {service: stated, %1$s, peak_tps: 10}
            """
                .formatted(
                    "plan: "
                        + pool
                        + ", workload: scan, variant: pg17, instance_class: small, growth_per_month: 10%"));

    assertThat(report.services())
        .extracting(CapacityReport.Service::current)
        .extracting(
            Option::demandTps,
            Option::utilization,
            Option::instancesNeeded,
            Option::needsLargerMachine)
        .containsExactly(
            tuple(100.0, 0.5, null, true),
            tuple(200.0, 0.5, 5L, false),
            tuple(100.0, 0.5, 3L, false),
            tuple(10.0, 0.05, 1L, false));
    CapacityReport.Service lone = report.services().getFirst();
    assertThat(lone.options())
        .containsExactly(lone.best())
        .extracting(
            Option::variant, Option::instanceClass, Option::instances, Option::monthlySaving)
        .containsExactly(tuple("pg18", "large", 1L, -150.0));
    assertThat(lone.best().utilization()).isCloseTo(1 / 8.0, within(1e-9));
    assertThat(CapacityWording.answer(report))
        .contains("3 of 4 services will run out", "lone needs a larger machine")
        .endsWith(
            "500 USD a month today and 1,000 by then, before any larger machine; the best options would save 150 a month.");
  }

  @Test
  void serviceWithNeitherAPeakNorALogHasNoDemand() {
    agent = new FakeAgent(admin, pool, Map.of("pool", pool, "instance_class", "small"));
    run =
        submit(
            named().replace("type: seq-scan", "type: tpcb, rate: 500, slo: {latency_p50_ms: 20}"));
    agent.lease();
    agent.rate = 500.0;
    agent.moreMetrics = Metrics.NONE.with(Metric.TRANSACTIONS, TRANSACTIONS);
    agent.sendRound(1, QUICK, QUICK);
    end();

    CapacityReport report =
        admin.replaceDemand(
            "services: [{service: a, plan: "
                + pool
                + ", workload: scan, variant: pg17, instance_class: small}]");

    assertThat(report.services().getFirst().current())
        .extracting(
            Option::status, Option::capacityTps, Option::utilization, Option::instancesNeeded)
        .containsExactly(CapacityReport.Status.NO_DEMAND, 500.0, null, null);
    assertThat(CapacityWording.answer(report)).contains("1 whose capacity or demand is unknown");
    assertThat(report.notes()).anyMatch(note -> note.startsWith("a: the demand is unknown"));
  }

  private void measure(String instanceClass, int pg17, int pg18) {
    start(instanceClass, "[2, 4, 8, 9]", "");
    for (int speed : List.of(2, 4, 8, 9)) {
      agent.send(
          trial(1, "pg17", speed, speed <= pg17 ? QUICK : SLOW),
          trial(1, "pg18", speed, speed <= pg18 ? QUICK : SLOW));
    }
    end();
  }

  private void start(String speed) {
    start(speed, "");
  }

  private void start(String speed, String gates) {
    start("small", speed, gates);
  }

  private void start(String instanceClass, String speed, String gates) {
    speeds = speed;
    agent =
        new FakeAgent(
            admin, pool + instanceClass, Map.of("pool", pool, "instance_class", instanceClass));
    agent.offerDataset("shop");
    run =
        submit(
            named()
                    .replace(
                        "type: seq-scan",
                        "type: replay, dataset: shop, slo: {latency_p99_ms: 100}, speed: " + speed)
                + gates);
    agent.lease();
  }

  private String named() {
    return plan("").replace("name: scan\n", "name: " + pool + "\n");
  }

  private Report end() {
    agent.end(Ending.COMPLETED);
    return awaitReport(run);
  }

  /** A trial whose transactions spend their time in waiting for the WAL as they commit. */
  private TrialUpdate trial(int round, String variant, double speed, int millis, String... flags) {
    agent.scenario = speeds.matches("\\d+") ? "default" : "speed=" + Figures.plain(speed);
    agent.rate = speed * LOG_TPS;
    agent.flags = List.of(flags);
    boolean diverged = agent.flags.contains(Evidence.DIVERGED);
    agent.moreMetrics =
        Metrics.NONE
            .with(Metric.SPEED, speed)
            .with(Metric.TPS, agent.rate)
            .with(Metric.ELAPSED_MS, 1000 * TRANSACTIONS / agent.rate)
            .with(Metric.TRANSACTIONS, TRANSACTIONS)
            .with(Metric.EXECUTIONS, 10_000)
            .with(Metric.DIVERGED_EXECUTIONS, diverged ? 2000 : 0)
            .with(Metric.LATENCY_SERVER_MS, millis - 1)
            .with(Metric.LATENCY_ORDER_MS, 0.75)
            .with(Metric.LATENCY_DRIVER_MS, 0.25)
            .with(Metric.TUPLES_CHANGED, TRANSACTIONS)
            .with(Metric.CHECKPOINTS, 0)
            .with(Metric.HOST_CPU_UTILIZATION, 0.6)
            .with(Metric.SERVER_CPU_MS, 600)
            .with(Metric.DRIVER_CPU_MS, 400);
    ObjectNode trial = Json.MAPPER.valueToTree(agent.valid(round, variant, millis));
    trial.put("searched", speeds.equals("auto"));
    ObjectNode end = (ObjectNode) trial.get("end");
    end.put("status", diverged ? "invalid" : "valid");
    end.put("reason", diverged ? "20% of the executions diverged" : null);
    end.putPOJO(
        "waits", List.of(new Wait("client backend", "IO", "WalSync", 50, millis * TRANSACTIONS)));
    end.putPOJO(
        "scripts",
        List.of(statement("commit", "COMMIT", millis), statement("read", "SELECT $1", 1)));
    return Json.read(Json.write(trial), TrialUpdate.class);
  }

  private static ScriptFigures statement(String name, String text, int millis) {
    AnswerFinding finding =
        new AnswerFinding(
            List.of(Checked.SAME),
            null,
            List.of(),
            new AnswerFinding.Logged(text, TRANSACTIONS, List.of((long) TRANSACTIONS), null));
    return new ScriptFigures(
        name,
        Metrics.NONE.with(Metric.LATENCY_MEAN_MS, millis).with(Metric.TRANSACTIONS, TRANSACTIONS),
        List.of(),
        new QueryOutcome(null, null, List.of(), null, List.of(), false, finding));
  }

  private static String text(Report report) {
    return PlainText.of(RunOutline.of(report, Outline.Medium.TERMINAL, Charts.NONE));
  }
}
