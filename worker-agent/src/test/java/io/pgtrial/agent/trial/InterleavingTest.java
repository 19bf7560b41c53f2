package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.emulation.Emulation;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.api.Metric;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Look;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.run.ScenarioName;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.plan.Plan;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class InterleavingTest {

  private static final String ENDLESS =
      "workloads: [{type: sql, cache: warm, query: SELECT 1, duration: 1h, interleave: 50ms}]\n";

  @AutoClose private final TestHost host = new TestHost();

  @AfterEach
  void noProcessIsLeft() {
    assertThat(host.processesLeft()).isEmpty();
  }

  @Test
  void countersAndSamplesCoverOnlyATrialsOwnMeasuredSlices() {
    host.trials(
        """
        variants: [{postgres: 17}, {postgres: 18}]
        workloads: [{type: sql, cache: warm, setup: CREATE TABLE t (n int), query: INSERT INTO t SELECT 1 FROM pg_sleep(0.002), clients: 2, transactions: 40, interleave: 10ms}]
        """);

    assertThat(host.ended())
        .hasSize(2)
        .allSatisfy(
            trial -> {
              TrialEnd end = trial.end();
              assertThat(end.status()).isEqualTo(TrialStatus.VALID);
              assertThat(end.evidence().turns().slices()).isGreaterThanOrEqualTo(8);
              assertThat(List.of(Metric.TRANSACTIONS, Metric.TUPLES_CHANGED, Metric.COMMITS))
                  .allSatisfy(
                      metric ->
                          assertThat(end.metrics().count(metric)).as("%s", metric).isEqualTo(80));
              assertThat(
                      host.samples.stream()
                          .filter(sample -> sample.trial() == trial.number())
                          .mapToLong(Sample::transactions)
                          .sum())
                  .isEqualTo(80);
            });
  }

  @Test
  void autoSlicesAWarmQueryByExecutionsAndSaysWhyOthersRunWhole() {
    host.trials(
        "interleave: auto\n"
            + pair("work_mem: 8MB")
            + """
            workloads:
              - {name: warm, type: sql, cache: warm, query: SELECT 1, executions: 4}
              - {name: cold, type: sql, cache: cold, query: SELECT 1}
              - {name: brief, type: sql, cache: warm, query: SELECT 1, duration: 200ms}
            """);

    assertThat(host.ended()).extracting(TrialUpdate::number).containsExactly(1, 2, 3, 4, 5, 6);
    assertThat(host.trial("warm", "b").evidence().turns().slices()).isEqualTo(4);
    assertThat(host.trial("warm", "b").metrics().count(Metric.TRANSACTIONS)).isEqualTo(4);
    assertThat(host.trial("cold", "b").evidence().turns().whyWhole()).contains("cold cache");
    assertThat(host.trial("brief", "b").evidence())
        .satisfies(
            evidence -> {
              assertThat(evidence.turns().slices()).isOne();
              assertThat(evidence.turns().whyWhole()).contains("does not hold 3");
            });
  }

  @Test
  void autoDoesNotSliceAVariantThatWouldCheckpoint() {
    host.trials(
        pair("max_wal_size: 32MB, min_wal_size: 32MB")
            + """
            workloads: [{type: sql, cache: warm, query: "SELECT pg_logical_emit_message(false, '', repeat('x', 10000))", duration: 1600ms, interleave: auto}]
            """);

    assertThat(host.trial("sql", "a").evidence().turns().whyWhole())
        .startsWith("b would checkpoint");
  }

  @Test
  void variantsThatDoNotFitInMemoryTogetherCannotTakeTurns() throws Exception {
    Plan plan = Plan.parse("name: test\n" + pair("work_mem: 8MB") + ENDLESS);
    Resources resources = host.resources("");
    PageCache pageCache = new PageCache(plan.evict(), resources.config());
    try (Closeable _ = resources.datasets()::release;
        Providers providers =
            new Providers(new Emulation(AgentConfig.DEFAULTS.emulation(), host.folder))) {
      providers.open(plan, resources, pageCache, _ -> {});
      Preparation preparation = Preparation.of(plan, providers, pageCache, _ -> {});

      assertThat(new HostResources(plan.scenarios().getFirst(), preparation, 100 << 20).reserve())
          .get()
          .asString()
          .contains("its 2 variants need about", "of memory");
      assertThat(new HostResources(plan.scenarios().getFirst(), preparation, 1 << 30).reserve())
          .isEmpty();
    }
  }

  @Test
  void variantThatFailsOrTimesOutLeavesTheOthersTheirTurns() {
    host.trials(
        """
        variants:
          - {name: sound, postgres: 18}
          - {name: failing, postgres: 18, settings: {work_mem: 5MB}}
          - {name: stuck, postgres: 18, settings: {work_mem: 6MB}}
        workloads:
          - type: sql
            setup: CREATE SEQUENCE s
            query: >
              SELECT CASE WHEN nextval('s') > 3 THEN CASE current_setting('work_mem')
              WHEN '5MB' THEN (1 / (0 * random()))::text WHEN '6MB' THEN pg_sleep(600)::text END END
            cache: warm
            executions: 5
            timeout: 4s
            interleave: auto
        """);

    assertThat(host.trial("sql", "failing").reason()).contains("division by zero");
    assertThat(host.trial("sql", "stuck").reason()).contains("timeout of 4s");
    assertThat(host.trial("sql", "sound").status()).isEqualTo(TrialStatus.VALID);
    assertThat(host.trial("sql", "sound").metrics().count(Metric.TRANSACTIONS)).isEqualTo(5);
  }

  @Test
  void idleServerIsStoppedWholeAndACancelLeavesNoneOfItsProcesses() throws Exception {
    FutureTask<Ending> run = new FutureTask<>(() -> host.run(pair("work_mem: 8MB") + ENDLESS));
    host.samples.clear();
    Thread thread = Thread.ofVirtual().start(run);
    await().atMost(Duration.ofMinutes(1)).until(() -> !host.samples.isEmpty());
    List<ProcessHandle> postmasters =
        ProcessHandle.current()
            .children()
            .filter(child -> child.info().command().orElse("").endsWith("/postgres"))
            .toList();
    assertThat(postmasters).hasSize(2);
    for (ProcessHandle postmaster : postmasters) {
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(7))
          .until(
              () ->
                  isStopped(postmaster)
                      && postmaster.children().allMatch(InterleavingTest::isStopped));
    }
    List<ProcessHandle> processes = host.processesLeft();

    thread.interrupt();

    assertThat(run.get(1, TimeUnit.MINUTES)).isEqualTo(Ending.STOPPED);
    assertThat(processes).noneMatch(ProcessHandle::isAlive);
  }

  @Test
  void scenarioThatALookFinishedGetsNoMoreRoundsEvenInAResumedAttempt() {
    String plan =
        """
        rounds: {min: 1, max: 3}
        variants: [{postgres: 18}]
        workloads:
          - {name: settled, type: sql, query: SELECT 1}
          - {name: open, type: sql, query: SELECT 1}
          - {name: short, type: sql, query: SELECT 1, rounds: 2}
        """;
    host.finishedAtEachLook = List.of(new Look.Finished("settled", ScenarioName.UNSWEPT));

    host.run("", TestHost.assignment(plan, 2));

    host.finishedAtEachLook = List.of();
    assertThat(host.ended())
        .extracting(TrialUpdate::workload, TrialUpdate::round)
        .containsExactly(tuple("open", 2), tuple("short", 2), tuple("open", 3));
  }

  private static String pair(String setting) {
    return "variants: [{name: a, postgres: 18}, {name: b, postgres: 18, settings: {"
        + setting
        + "}}]\n";
  }

  private static boolean isStopped(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/status")).contains("State:\tT");
    } catch (IOException _) {
      return false;
    }
  }
}
