package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.Blocking;
import io.pgtrial.api.run.Digest;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.run.TrialStatus;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class QueriesTest {
  private static final String TABLE =
      "CREATE TABLE t AS SELECT n, n % 3 AS kind, 1 / n::float8 AS share FROM generate_series(1, 3000) AS n; CREATE SEQUENCE s";

  @AutoClose private final TestHost host = new TestHost();

  @ParameterizedTest
  @ValueSource(strings = {"auto", "off"})
  void eachQueryHasItsOwnTimeAnswerAndErrorAndLeavesNoWrite(String interleave) {
    host.trials(
        """
        variants: [{postgres: 17}, {postgres: 18}]
        workloads:
          - type: queries
            interleave: %s
            statement_timeout: 300ms
            setup: "%s"
            queries:
              - {name: runaway, text: "SELECT pg_sleep(600 * (current_setting('server_version_num')::int / 180000))"}
              - {name: write, text: "DELETE FROM t WHERE kind = $1", values: [0, 1]}
              - {name: count, text: "SET app.kind = $2; SELECT count(*), $1::text IS NULL, '$1' FROM t WHERE kind = current_setting('app.kind')::int", values: [[null, 1]]}
              - {name: partly, text: "SELECT 1 / $1::int", values: [1, 0, 2]}
              - {name: spills, text: "SET work_mem = '64kB'; SELECT * FROM t ORDER BY share"}
              - {name: slow, text: SELECT pg_sleep(0.03), weight: 100}
        """
            .formatted(interleave, TABLE));

    TrialEnd trial = host.trial("queries", "pg18");
    assertThat(trial.status()).as(trial.reason()).isEqualTo(TrialStatus.VALID);
    assertThat(trial.evidence().slices()).isEqualTo(interleave.equals("auto") ? 6 : 1);
    assertThat(query("pg18", "runaway").query().error()).contains("statement_timeout of 300ms");
    assertThat(query("pg17", "runaway").query().error()).isNull();
    assertThat(query("pg18", "write").query().answers())
        .extracting(Digest::rows)
        .containsExactly(2000L, 2000L);
    assertThat(query("pg18", "write").metrics().count(Metric.WAL_BYTES)).isPositive();
    assertThat(query("pg18", "count").query().answers().getFirst().sample())
        .containsExactly("1000 | t | $1");
    assertThat(query("pg18", "count").query().queryPlan()).contains("Seq Scan on t");
    assertThat(query("pg18", "partly").query())
        .extracting(QueryOutcome::error, QueryOutcome::failedValues)
        .containsExactly("division by zero", List.of(2));
    assertThat(query("pg18", "partly").metrics().count(Metric.TRANSACTIONS)).isGreaterThan(2);
    assertThat(query("pg18", "spills").metrics().count(Metric.TEMP_BYTES)).isPositive();
    assertThat(trial.metrics().get(Metric.ELAPSED_MS).orElseThrow()).isGreaterThan(3000);
  }

  @Test
  void digestIgnoresOrderAndRoundingAndNothingElse() {
    List<String> texts =
        List.of(
            "SELECT kind, sum(share ORDER BY n) FROM t GROUP BY 1 ORDER BY 1",
            "SELECT kind, sum(share ORDER BY n DESC) * (1 + 1e-13) AS other FROM t GROUP BY 1 ORDER BY 1 DESC",
            "SELECT kind, sum(share) * (1 + (kind = 1)::int * 1e-6) FROM t GROUP BY 1",
            "SELECT (kind + 1) % 3, sum(share) FROM t GROUP BY kind",
            "SELECT 'a', 'bc'",
            "SELECT 'ab', 'c'",
            "SELECT NULL::text",
            "SELECT 'NULL'",
            "SELECT ''",
            "VALUES (1), (1), (2)",
            "VALUES (1), (2), (2)",
            "VALUES (2::float8), (3)",
            "VALUES (1::float8), (6)",
            "SELECT repeat('x', 9000000)",
            "SELECT repeat('x', 8999999) || 'y'");

    List<Digest> digests =
        host
            .trials(
                "variants: [{postgres: 18}]\nworkloads: [{type: queries, setup: \"%s\", queries: %s}]"
                    .formatted(
                        TABLE,
                        Json.write(texts.stream().map(text -> Map.of("text", text)).toList())))
            .getFirst()
            .scripts()
            .stream()
            .map(script -> script.query().answers().getFirst())
            .toList();

    assertThat(digests.get(1).matches(digests.getFirst())).isTrue();
    assertThat(digests.subList(1, digests.size()))
        .hasSize(texts.size() - 1)
        .allSatisfy(
            one ->
                assertThat(digests.subList(1, digests.size())).filteredOn(one::matches).hasSize(1));
  }

  @Test
  void timedMixDrawsByWeightAndTheConfigCanKeepRowsOnTheHost() {
    host.run(
        "send_rows: false",
        TestHost.assignment(
            """
        variants: [{postgres: 18}]
        workloads:
          - type: queries
            duration: 500ms
            clients: 2
            queries: [{name: often, text: SELECT 'private', weight: 9}, {name: seldom, text: SELECT 2}, {name: wrong, text: SELECT nothing}]
          - {type: sql, cache: keep, query: SELECT 'priv' || 'ate'}
        """,
            1));

    assertThat(query("pg18", "often").metrics().count(Metric.TRANSACTIONS))
        .isGreaterThan(3 * query("pg18", "seldom").metrics().count(Metric.TRANSACTIONS));
    assertThat(query("pg18", "seldom").metrics().get(Metric.LATENCY_MEAN_MS)).isPresent();
    assertThat(query("pg18", "wrong").query().error()).contains("does not exist");
    assertThat(host.trial("sql", "pg18").scripts().getFirst().query().answers()).hasSize(2);
    assertThat(Json.write(host.updates)).doesNotContain("private");
  }

  @Test
  void eachScriptOfAMixHasTheCountsOfOneExecution() {
    List<ScriptFigures> scripts =
        host.trials(
                """
   variants: [{postgres: 18}]
   workloads:
     - type: script
       protocol: prepared
       transactions: 30
       variables: {n: 1}
       setup: "%s"
       scripts: [{text: "SELECT count(*) FROM t WHERE n > :n"}, {text: "BEGIN; UPDATE t SET kind = 1 WHERE n = :n; COMMIT"}]
   """
                    .formatted(TABLE))
            .getFirst()
            .scripts();

    assertThat(scripts)
        .hasSize(2)
        .allSatisfy(
            script -> assertThat(script.metrics().count(Metric.BUFFERS)).isBetween(15L, 40L));
    assertThat(scripts.getLast().metrics().count(Metric.WAL_BYTES)).isPositive();
  }

  @Test
  void loadGoesOnUntilTheSqlOfDuringHasEndedAndItsLockIsNamed() {
    host.trials(
        """
        variants:
          - {name: locks, postgres: 18, during: {at: 300ms, sql: "BEGIN; LOCK t IN SHARE MODE; SELECT pg_sleep(1); COMMIT"}}
          - {name: fails, postgres: 18, during: {at: 0s, sql: "SELECT 1;\\nDROP TABLE missing"}}
        workloads: [{type: sql, cache: warm, setup: "%s", duration: 600ms, interleave: auto, query: UPDATE t SET kind = 0 WHERE n = 1}]
        """
            .formatted(TABLE));

    TrialEnd trial = host.trial("sql", "locks");
    assertThat(trial.evidence().blockedBy())
        .as(trial.reason())
        .isEqualTo(new Blocking("ShareLock on t", "SELECT pg_sleep(1);"));
    assertThat(List.of(Metric.DURING_MS, Metric.LONGEST_STALL_MS))
        .allSatisfy(
            metric -> assertThat(trial.metrics().get(metric).orElseThrow()).isGreaterThan(990));
    assertThat(trial.metrics().get(Metric.ELAPSED_MS).orElseThrow()).isGreaterThan(1300);
    assertThat(trial.metrics().get(Metric.TPS_DURING).orElseThrow())
        .isLessThan(trial.metrics().get(Metric.TPS_BEFORE).orElseThrow());
    assertThat(host.trial("sql", "fails").reason())
        .contains("during", "line 2", "\"missing\" does not exist");
  }

  private ScriptFigures query(String variant, String name) {
    return host.trial("queries", variant).scripts().stream()
        .filter(script -> script.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
