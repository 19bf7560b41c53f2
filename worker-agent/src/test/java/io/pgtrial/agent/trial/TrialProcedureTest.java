package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.api.Json;
import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.plan.Eviction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class TrialProcedureTest {
  @AutoClose private final TestHost host = new TestHost();

  @Test
  void coldTrialMissesBothCachesAndWarmTrialHitsThem() {
    host.trials(
        """
        settings: {shared_buffers: 256MB}
        variants: [{postgres: 17}, {postgres: 18, matrix: {io_method: [sync, worker]}}]
        workloads:
          - {name: warm, type: seq-scan, rows: 100000, cache: warm}
          - {name: cold, type: seq-scan, rows: 100000}
        """);

    Map.of("pg17", "sync", "pg18-sync", "sync", "pg18-worker", "worker")
        .forEach(
            (variant, ioMethod) -> {
              TrialEnd cold = host.trial("cold", variant);
              TrialEnd warm = host.trial("warm", variant);
              assertThat(List.of(cold.status(), warm.status())).containsOnly(TrialStatus.VALID);
              assertThat(cold.evidence().data().residentFraction()).isLessThanOrEqualTo(0.01);
              assertThat(warm.evidence().data().residentFraction()).isGreaterThanOrEqualTo(0.95);
              // 100,000 rows fill 1,725 pages, whichever way the version counts its reads.
              assertThat(cold.metrics().count(Metric.READ_BYTES))
                  .isCloseTo(1725 * 8192L, withinPercentage(5));
              assertThat(warm.metrics().count(Metric.READ_BYTES)).isLessThan(100_000);
              assertThat(cold.evidence().server().ioMethod()).isEqualTo(ioMethod);
              assertThat(cold.evidence().configuration().settingSources())
                  .containsOnlyKeys("autovacuum", "listen_addresses", "restart_after_crash")
                  .containsValue("set by pgtrial");
              assertThat(cold.evidence().server().serverVersion())
                  .startsWith(variant.substring(2, 4));
              assertThat(cold.evidence().configuration().settings())
                  .contains(entry("shared_buffers", "256MB"), entry("data_checksums", "on"));
            });
  }

  @Test
  void everyColdExecutionIsColdAgain() {
    TrialEnd trial =
        host.trials(
                "variants: [{postgres: 18}]\nworkloads: [{type: seq-scan, rows: 100000, executions: 3}]")
            .getFirst();

    assertThat(trial.metrics().count(Metric.TRANSACTIONS)).isEqualTo(3);
    assertThat(trial.metrics().count(Metric.READ_BYTES))
        .isCloseTo(3 * 1725 * 8192L, withinPercentage(5));
    assertThat(trial.metrics().get(Metric.ELAPSED_MS).orElseThrow())
        .isCloseTo(trial.metrics().get(Metric.LATENCY_P50_MS).orElseThrow(), withinPercentage(0.2));
  }

  @Test
  @Tag("alone")
  void systemEvictionNeedsTheConfigsConsentAndRoot() {
    Assignment assignment =
        TestHost.assignment(
            "evict: system\nvariants: [{postgres: 18}]\nworkloads: [{type: seq-scan, rows: 100000}]",
            1);

    host.run("", assignment);
    assertThat(host.trial("seq-scan", "pg18").status()).isEqualTo(TrialStatus.UNSUPPORTED);
    assertThat(host.trial("seq-scan", "pg18").reason()).contains("allow_drop_caches");

    host.run("allow_drop_caches: true", assignment);
    TrialEnd trial = host.trial("seq-scan", "pg18");
    if (Files.isWritable(Path.of("/proc/sys/vm/drop_caches"))) {
      assertThat(trial.status()).isEqualTo(TrialStatus.VALID);
      assertThat(trial.evidence().data().residentFraction()).isLessThanOrEqualTo(0.01);
    } else {
      assertThat(trial.reason()).contains("the right to write");
    }
  }

  @Test
  void memoryFileSystemCannotBeCold() throws IOException {
    assertThat(new PageCache(Eviction.FILES, AgentConfig.DEFAULTS).whyNotCold(Path.of("/dev/shm")))
        .get()
        .asString()
        .contains("tmpfs");
  }

  @Test
  void eachWritingTrialStartsFromTheSameData() {
    List<TrialEnd> trials =
        host.trials(
            """
            rounds: 2
            variants: [{postgres: 18, matrix: {io_method: [sync, worker]}}]
            workloads:
              - type: sql
                setup: |
                  CREATE TABLE logged AS SELECT generate_series(1, 10) n;
                  CREATE UNLOGGED TABLE unlogged AS TABLE logged;
                query: |
                  CREATE TABLE made (n int);
                  INSERT INTO logged TABLE logged;
                  INSERT INTO unlogged TABLE unlogged;
                  TABLE logged UNION ALL TABLE unlogged;
            """);

    assertThat(trials)
        .hasSize(4)
        .extracting(TrialEnd::status, trial -> trial.evidence().work().rows())
        .containsOnly(tuple(TrialStatus.VALID, 40L));
  }

  @Test
  void settingThatTheSetupOverridesMakesTheTrialInvalid() {
    TrialEnd trial =
        host.trials(
                """
                variants: [{postgres: 17, settings: {work_mem: 8MB, data_checksums: off}}]
                workloads: [{type: sql, setup: ALTER ROLE CURRENT_USER SET work_mem = '1MB', query: SELECT 1}]
                """)
            .getFirst();

    assertThat(trial.status()).isEqualTo(TrialStatus.INVALID);
    assertThat(trial.reason()).startsWith("work_mem is 1MB, not 8MB");
    assertThat(trial.evidence().configuration().settings())
        .contains(entry("work_mem", "1MB"), entry("data_checksums", "off"));
  }

  @Test
  void builtInScanIsInvalidIfThePlannerChoosesAnotherPlan() {
    host.trials(
        """
        variants: [{postgres: 17}, {postgres: 18}, {name: hobbled, postgres: 18, settings: {enable_bitmapscan: off}}]
        workloads: [{type: bitmap-scan, rows: 100000}]
        """);

    assertThat(host.trial("bitmap-scan", "pg17").evidence().work().queryPlan())
        .contains("Bitmap Heap Scan");
    assertThat(host.trial("bitmap-scan", "pg18").status()).isEqualTo(TrialStatus.VALID);
    assertThat(host.trial("bitmap-scan", "hobbled").reason()).contains("no Bitmap Heap Scan");
  }

  @Test
  void samplesHistogramAndRateAgreeWithAWarmUpOn() {
    TrialEnd trial =
        host.trials(
                "variants: [{postgres: 17}]\nworkloads: [{type: tpcb, scale: 1, clients: 2, warmup: 500ms, duration: 2s}]")
            .getFirst();

    long transactions = trial.metrics().count(Metric.TRANSACTIONS);
    double elapsed = trial.metrics().get(Metric.ELAPSED_MS).orElseThrow();
    assertThat(trial.status()).isEqualTo(TrialStatus.VALID);
    assertThat(host.samples).extracting(Sample::second).containsExactly(1, 2);
    assertThat(host.samples.stream().mapToLong(Sample::transactions).sum()).isEqualTo(transactions);
    assertThat(host.samples.stream().mapToDouble(Sample::durationMs).sum())
        .isCloseTo(elapsed, within(0.001));
    assertThat(Latencies.decode(trial.histogram()).getTotalCount()).isEqualTo(transactions);
    assertThat(trial.metrics().get(Metric.TPS).orElseThrow() * elapsed / 1000)
        .isCloseTo((double) transactions, within(0.001));
  }

  @Test
  void vacuumFindsItsDeadRowsInEveryExecutionAndIndexScanUsesItsIndex() {
    host.trials(
        """
        variants: [{postgres: 17}, {postgres: 18}]
        workloads:
          - {type: vacuum, rows: 100000, cache: warm, executions: 2}
          - {type: index-scan, rows: 100000}
        """);

    for (String variant : List.of("pg17", "pg18")) {
      // With nothing to remove, VACUUM would skip the frozen table and read almost nothing.
      assertThat(host.trial("vacuum", variant).metrics().count(Metric.READ_BYTES))
          .isGreaterThan(2 * 1700 * 8192L);
      assertThat(host.trial("index-scan", variant).status()).isEqualTo(TrialStatus.VALID);
      assertThat(host.trial("index-scan", variant).evidence().work().queryPlan())
          .contains("Index Scan using scan_rows_k");
    }
  }

  @Test
  void keptCacheIsNeitherEmptiedNorJudgedAndPrepareCanBeSkipped() {
    String query =
        "setup: 'CREATE TABLE t AS SELECT generate_series(1, 9999)', query: \"SELECT FROM pg_stats WHERE tablename = 't'\"";

    host.trials(
        """
        variants: [{postgres: 18}]
        workloads:
          - {name: raw, type: sql, cache: keep, prepare: none, %1$s}
          - {name: analyzed, type: sql, cache: keep, prepare: analyze, %1$s}
        """
            .formatted(query));

    assertThat(host.trial("raw", "pg18").status()).isEqualTo(TrialStatus.VALID);
    assertThat(host.trial("raw", "pg18").evidence().data().residentFraction()).isGreaterThan(0.01);
    assertThat(host.trial("raw", "pg18").evidence().work().rows()).isZero();
    assertThat(host.trial("analyzed", "pg18").evidence().work().rows()).isOne();
  }

  @Test
  void valuesAndNamesStayText() {
    String value = "a'\nlisten_addresses = '*'\n#\\";
    String name = "../../escaped";

    host.trials(
        "variants: [{name: %1$s, postgres: 18, settings: {search_path: a, log_line_prefix: %2$s}}]\nworkloads: [{name: %1$s, type: sql, query: SELECT 1}]"
            .formatted(name, Json.write(value)));

    assertThat(host.trial(name, name).settings())
        .contains(entry("log_line_prefix", value), entry("listen_addresses", "127.0.0.1"));
    assertThat(host.folder.getParent().resolve("escaped")).doesNotExist();
    assertThat(
            host.run(
                    "variants: [{postgres: /usr/lib/postgresql/15}]\nworkloads: [{type: sql, query: SELECT 1}]")
                .reason())
        .contains("no installation named");
    assertThat(
            host.run(
                    "variants: [{postgres: 18}]\nworkloads: [{type: sql, dataset: /etc, query: SELECT 1}]")
                .reason())
        .contains("no dataset named");
    assertThat(
            host.run(
                    "variants: [{postgres: 17}, {postgres: 18, match: ssl_key_file}]\nworkloads: [{type: sql, query: SELECT 1}]")
                .reason())
        .contains("is refused");
  }

  @Test
  void plansSqlCannotReachTheHost() {
    List<TrialEnd> trials =
        host.trials(
            """
            variants: [{postgres: 18}]
            workloads:
              - {name: program, type: sql, query: "COPY (SELECT 1) TO PROGRAM 'true'"}
              - {name: file, type: sql, query: "SELECT pg_read_file('PG_VERSION')"}
              - {name: config, type: sql, query: "ALTER SYSTEM SET work_mem = '1MB'"}
            """);

    assertThat(trials)
        .hasSize(3)
        .allSatisfy(trial -> assertThat(trial.reason()).contains("permission denied"));
  }
}
