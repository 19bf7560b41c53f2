package io.pgtrial.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.StopCondition;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class EngineTest {
  @AutoClose private final TestServer server = new TestServer();

  EngineTest() throws IOException, SQLException {}

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended", "prepared"})
  void parallelWorkersLaunchAndKeyLookupsUseTheIndex(String protocol) throws Exception {
    server.reset(
        "CREATE TABLE t AS SELECT generate_series(1, 500000) id; ALTER TABLE t ADD PRIMARY KEY (id); ANALYZE t");
    String launched =
        "SELECT parallel_workers_launched FROM pg_stat_database WHERE datname = current_database()";
    String scans = "SELECT seq_scan, idx_scan FROM pg_stat_user_tables";
    long before = Long.parseLong(server.query(launched).getFirst());
    await().until(() -> !server.query(scans).getFirst().startsWith("0|"));
    String seqScans = server.query(scans).getFirst().replaceFirst("\\|.*", "");

    server.measure(
        TestServer.script(
            "\\set id random(1, 9) * 1.0\nSELECT * FROM t WHERE id = :id",
            "transactions: 20, protocol: " + protocol));
    assertThat(server.query(scans)).containsExactly(seqScans + "|20");

    server.measure(
        TestServer.job(
            "type: sql, query: SELECT count(*) FROM t, transactions: 7, protocol: " + protocol));
    assertThat(Long.parseLong(server.query(launched).getFirst()) - before)
        .isGreaterThanOrEqualTo(7);
  }

  @Test
  void aClientThatWasIdleInTheBurnInAddsNoCommitToTheNextSlice() throws Exception {
    server.reset("CREATE TABLE t (n int)");
    Engine engine =
        new Engine(TestServer.script("INSERT INTO t VALUES (1)", "clients: 2, transactions: 5"), 1);
    Endpoint elsewhere = server.endpoint().in("postgres");
    String commits = "SELECT xact_commit FROM pg_stat_database WHERE datname = 'trial'";
    // A backend whose client an earlier test aborted may still be asleep, and would commit later.
    await()
        .until(
            () ->
                elsewhere
                    .column(
                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'trial'")
                    .isEmpty());
    try {
      engine.connect(server.endpoint());
      engine.warmUp(new StopCondition.After(Duration.ofNanos(1)));
      long before = Long.parseLong(elsewhere.value(commits).orElseThrow());
      engine.measure(Slice.whole(1), _ -> {});

      assertThat(
              Long.parseLong(elsewhere.value(commits).orElseThrow())
                  - before
                  - engine.result().ownCommits())
          .isEqualTo(10);
    } finally {
      engine.disconnect();
    }
  }

  @Test
  void recordingAMillionTransactionsKeepsNoMoreThanRecordingAThousand() {
    Job job = TestServer.job("type: select-only");
    Tally tally = new Tally(job, Work.of(job), true);
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    LongUnaryOperator allocatedBy =
        transactions -> {
          long before = threads.getCurrentThreadAllocatedBytes();
          for (long done = 0; done < transactions; done++) {
            tally.succeeded(0, 0, 0, 0, 1000 * (1 + done % 1000));
          }
          assertThat(tally.sample(1).transactions()).isEqualTo(transactions);
          return threads.getCurrentThreadAllocatedBytes() - before;
        };
    long first = allocatedBy.applyAsLong(1000) + allocatedBy.applyAsLong(1000);

    assertThat(allocatedBy.applyAsLong(1_000_000)).isLessThanOrEqualTo(first);
  }

  @Test
  void scriptsAreChosenByWeightAndHaveFiguresOfTheirOwn() throws Exception {
    Measurement measurement =
        server.measure(
            TestServer.job(
                """
                type: script, clients: 2, transactions: 1000, scripts: [
                  {name: never, text: SELECT 1/0, weight: 0}, {name: often, text: SELECT 1, weight: 9},
                  {name: slow, text: "SELECT 1;\\nSELECT pg_sleep(0.002);"}]
                """));

    List<ScriptFigures> scripts = measurement.scripts();
    assertThat(
            scripts.stream().mapToLong(script -> script.metrics().count(Metric.TRANSACTIONS)).sum())
        .isEqualTo(2000);
    assertThat(scripts.getFirst().metrics().get(Metric.LATENCY_P50_MS)).isEmpty();
    long slow = scripts.getLast().metrics().count(Metric.TRANSACTIONS);
    assertThat(slow).isBetween(160L, 240L);
    assertThat(scripts.getLast().statements())
        .extracting(
            ScriptFigures.StatementFigures::line, ScriptFigures.StatementFigures::executions)
        .containsExactly(tuple(1, slow), tuple(2, slow));
    assertThat(scripts.getLast().statements().getLast().meanMs()).isGreaterThan(2);
  }

  @Test
  void openLoopChargesAStallToTheTransactionsThatQueuedBehindIt() throws Exception {
    server.reset("CREATE SEQUENCE s");

    Metrics metrics =
        server
            .measure(
                TestServer.script(
                    "SELECT pg_sleep(CASE nextval('s') WHEN 1 THEN 1 ELSE 0 END)",
                    "rate: 200, transactions: 200"))
            .metrics();

    // About half of the second's arrivals waited for half a second or more; one was slow itself.
    assertThat(metrics.get(Metric.LATENCY_P50_MS).orElseThrow()).isGreaterThan(300);
    assertThat(metrics.get(Metric.SERVICE_TIME_P50_MS).orElseThrow() * 10)
        .isLessThan(metrics.get(Metric.SCHEDULE_LAG_P50_MS).orElseThrow());
    assertThat(
            metrics.get(Metric.SERVICE_TIME_MEAN_MS).orElseThrow()
                + metrics.get(Metric.SCHEDULE_LAG_MEAN_MS).orElseThrow())
        .isCloseTo(metrics.get(Metric.LATENCY_MEAN_MS).orElseThrow(), withinPercentage(0.3));
  }

  @Test
  void arrivalsArePoisson() {
    Arrivals arrivals = new Arrivals(1000, 1);
    long[] times = LongStream.generate(arrivals::take).limit(100_001).toArray();
    double[] gapsInMillis =
        IntStream.range(1, times.length)
            .mapToDouble(index -> (double) (times[index] - times[index - 1]) / 1e6)
            .toArray();

    assertThat(Arrays.stream(gapsInMillis).average().orElseThrow())
        .isCloseTo(1, withinPercentage(1));
    assertThat(
            (double) Arrays.stream(gapsInMillis).filter(gap -> gap > 2).count()
                / gapsInMillis.length)
        .isCloseTo(Math.exp(-2), withinPercentage(3));
  }

  @Test
  void lowRateIsReachedAndSampledForItsWholeDuration() throws Exception {
    Measurement measurement =
        server.measure(TestServer.script("SELECT 1", "rate: 2, clients: 4, duration: 3s"));

    assertThat(measurement.flags()).doesNotContain(Evidence.RATE_NOT_REACHED);
    assertThat(measurement.metrics().get(Metric.ELAPSED_MS).orElseThrow())
        .isGreaterThanOrEqualTo(3000);
    assertThat(server.samples).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ", latency_limit: 20ms"})
  void unreachableRateEndsWithItsDurationAndIsFlagged(String limit) throws Exception {
    Measurement measurement =
        server.measure(
            TestServer.script("SELECT pg_sleep(0.01)", "rate: 10000, duration: 1s" + limit));

    assertThat(measurement.flags()).contains(Evidence.RATE_NOT_REACHED);
    assertThat(measurement.metrics().count(Metric.TRANSACTIONS)).isBetween(1L, 101L);
    assertThat(measurement.metrics().count(Metric.SKIPPED_TRANSACTIONS) > 0)
        .isEqualTo(!limit.isEmpty());
    assertThat(measurement.metrics().count(Metric.LATE_TRANSACTIONS) > 0)
        .isEqualTo(!limit.isEmpty());
  }

  @Test
  void stallInTheWarmUpStaysOutOfTheMeasurement() throws Exception {
    server.reset("CREATE SEQUENCE s");
    Engine engine =
        new Engine(
            TestServer.script(
                "SELECT pg_sleep(CASE nextval('s') WHEN 1 THEN 3 ELSE 0 END)",
                "rate: 100, transactions: 20"),
            1);
    engine.connect(server.endpoint());

    engine.warmUp(new StopCondition.After(Duration.ofMillis(500)));
    engine.measure(Slice.whole(1), _ -> {});
    Metrics metrics = engine.result().metrics();
    engine.disconnect();

    assertThat(metrics.count(Metric.TRANSACTIONS)).isEqualTo(20);
    assertThat(metrics.get(Metric.LATENCY_MAX_MS).orElseThrow()).isLessThan(2500);
  }

  @Test
  void slicesAddUpToTheDurationAndBurnInsStayOut() throws Exception {
    server.reset("CREATE TABLE t (n int)");
    Engine engine =
        new Engine(
            TestServer.script("INSERT INTO t VALUES (1)", "clients: 2, duration: 1200ms"), 1);
    List<Sample> samples = new ArrayList<>();

    List<SliceResult> slices =
        inSlices(engine, Duration.ofMillis(100), new StopCondition.Transactions(3), samples);

    Metrics metrics = engine.result().metrics();
    long transactions = metrics.count(Metric.TRANSACTIONS);
    assertThat(slices).hasSizeBetween(2, 12);
    assertThat(server.query("SELECT count(*) FROM t"))
        .containsExactly(String.valueOf(transactions + 2 * 3L * slices.size()));
    assertThat(slices.stream().mapToLong(SliceResult::transactions).sum()).isEqualTo(transactions);
    assertThat(samples.stream().mapToLong(Sample::transactions).sum()).isEqualTo(transactions);
    assertThat(samples.stream().mapToDouble(Sample::durationMs).sum())
        .isGreaterThanOrEqualTo(1199.99)
        .isCloseTo(metrics.get(Metric.ELAPSED_MS).orElseThrow(), within(0.01));
    assertThat(
            metrics.get(Metric.TPS).orElseThrow()
                * slices.stream().mapToDouble(SliceResult::millis).sum()
                / 1000)
        .isCloseTo((double) transactions, within(0.01));
  }

  @Test
  void transactionLongerThanASliceIsTimedInFullAndEachClientKeepsItsQuota() throws Exception {
    Engine engine =
        new Engine(TestServer.script("SELECT pg_sleep(0.1)", "clients: 2, transactions: 3"), 1);

    List<SliceResult> slices =
        inSlices(engine, Duration.ofMillis(50), new StopCondition.Once(), new ArrayList<>());

    assertThat(slices).hasSizeGreaterThanOrEqualTo(3);
    assertThat(engine.result().metrics().count(Metric.TRANSACTIONS)).isEqualTo(6);
    assertThat(Latencies.decode(engine.result().histogram()).getMinValue())
        .isGreaterThan(99_000_000);
    assertThat(engine.result().metrics().get(Metric.TPS).orElseThrow()).isLessThan(20);
  }

  @Test
  void endOfASliceDoesNotCutARetryShort() throws Exception {
    server.reset("CREATE SEQUENCE s");
    String failsEveryOtherTry =
        "DO $$ BEGIN PERFORM pg_sleep(0.06); IF nextval('s') % 2 = 1 THEN RAISE serialization_failure; END IF; END $$";
    Engine engine =
        new Engine(TestServer.script(failsEveryOtherTry, "transactions: 2, max_tries: 2"), 1);

    inSlices(engine, Duration.ofMillis(50), new StopCondition.Once(), new ArrayList<>());

    assertThat(engine.result().metrics().count(Metric.TRANSACTIONS)).isEqualTo(2);
    assertThat(engine.result().metrics().count(Metric.RETRIES)).isEqualTo(2);
  }

  @Test
  void driverThatOutweighsTheServerIsFlagged() {
    long second = TimeUnit.SECONDS.toNanos(1);

    assertThat(new Overhead(second * 7 / 10, 0).saturates(second, 1)).isTrue();
    assertThat(new Overhead(second / 10, 60).saturates(second, 1)).isTrue();
    assertThat(new Overhead(second / 2, 40).saturates(second, 1)).isFalse();
  }

  @Test
  void deadlockedTransactionIsRolledBackAndCounted() throws Exception {
    server.reset("CREATE TABLE t AS SELECT generate_series(0, 1) id");
    String script =
        """
        BEGIN;
        UPDATE t SET id = id WHERE id = :client_id;
        \\sleep 50 ms
        UPDATE t SET id = id WHERE id = 1 - :client_id;
        END;
        """;

    Metrics metrics =
        server
            .measure(TestServer.script(script, "clients: 2, transactions: 6, protocol: prepared"))
            .metrics();

    assertThat(metrics.count(Metric.DEADLOCK_FAILURES))
        .isPositive()
        .isEqualTo(12 - metrics.count(Metric.TRANSACTIONS));
    assertThat(server.samples.stream().mapToLong(Sample::failedTransactions).sum())
        .isEqualTo(metrics.count(Metric.FAILED_TRANSACTIONS));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 40})
  @Timeout(60)
  void oneClientsErrorEndsTheOthersWhereverTheyAre(int clients) {
    String script =
        "\\if :client_id = 0\nSELECT 1/0;\n\\elif :client_id = 1\n\\sleep 600 s\n\\else\nSELECT pg_sleep(600);\n\\endif";

    assertThatThrownBy(
            () -> server.measure(TestServer.script(script, "duration: 1h, clients: " + clients)))
        .hasMessageContaining("line 2: ERROR: division by zero");
  }

  @Test
  void pipelineThatPgjdbcCannotSendAsWrittenIsNeverSilent() throws Exception {
    String keys = "transactions: 2, protocol: prepared";

    assertThat(server.measure(TestServer.script(pipeline(255), keys)).flags())
        .doesNotContain(Evidence.EXTRA_ROUND_TRIPS);
    assertThatThrownBy(() -> server.measure(TestServer.script(pipeline(256), keys)))
        .hasMessageContaining("past 255 statements");
    assertThat(
            server
                .measure(TestServer.script(pipeline(2).replace(";", ";\\syncpipeline"), keys))
                .flags())
        .contains(Evidence.EXTRA_ROUND_TRIPS);
  }

  @ParameterizedTest
  @CsvSource({
    "COPY t FROM STDIN, simple, COPY",
    "COPY t FROM STDIN, prepared, COPY",
    "COPY t TO STDOUT, simple, COPY",
    "SET client_encoding = LATIN1, simple, client_encoding"
  })
  @Timeout(60)
  void whatPgjdbcCannotDoFailsTheTrial(String sql, String protocol, String message)
      throws SQLException {
    server.reset("CREATE TABLE t (n int)");

    assertThatThrownBy(
            () -> server.measure(TestServer.script(sql, "transactions: 1, protocol: " + protocol)))
        .isInstanceOf(LoadFailure.class)
        .hasMessageContaining(message);
  }

  private static String pipeline(int statements) {
    return "\\startpipeline\n" + "SELECT :scale::text;\n".repeat(statements) + "\\endpipeline";
  }

  private List<SliceResult> inSlices(
      Engine engine, Duration length, StopCondition burnIn, List<Sample> samples)
      throws InterruptedException {
    List<SliceResult> slices = new ArrayList<>();
    engine.connect(server.endpoint());
    do {
      engine.warmUp(burnIn);
      slices.add(engine.measure(new Slice(1, length), samples::add));
    } while (!slices.getLast().last());
    engine.disconnect();
    return slices;
  }
}
