package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.support.TransactionTemplate;

class ReportingTest extends ServiceTestBase {
  private final FakeAgent agent = agent("a");

  @Test
  void versionComparisonHasTheReportsVerdictAndWhatElseDiffered() {
    String run = submit();
    agent.lease();
    agent.sendRound(1, 200, 100);
    agent.sendRound(2, 410, 200);
    agent.sendRound(3, 300, 151);
    agent.end(Ending.COMPLETED);
    Comparison reported = awaitReport(run).comparisons().getFirst();

    Map<String, Object> row =
        WAREHOUSE
            .sql("SELECT * FROM reporting.version_comparison WHERE run_id = ?::uuid")
            .param(run)
            .query()
            .singleRow();

    assertThat(reported.verdict()).isEqualTo(Verdict.BETTER);
    assertThat(row)
        .contains(
            entry("verdict", "better"),
            entry("speedup", reported.speedup()),
            entry("speedup_low", reported.speedupLow()),
            entry("baseline_pg_major", 17),
            entry("variant_version", "18.6"),
            entry("baseline_io_method", "sync"),
            entry("variant_io_method", "worker"));
    assertThat(row.get("host_labels").toString()).contains(pool);
    assertThat(Json.MAPPER.readTree(row.get("differing_settings").toString()))
        .isEqualTo(
            Json.MAPPER.readTree(
                "{\"effective_io_concurrency\": {\"baseline\": \"1\", \"variant\": \"16\"}}"));
  }

  @Test
  void resultsMergeTheHistogramsOfValidTrialsInsteadOfAveragingPercentiles() {
    String run = submit();
    agent.lease();
    agent.send(
        agent.valid(1, "pg17", 1, 1, 1, 1, 1, 1, 1, 1, 1),
        agent.valid(2, "pg17", 100),
        agent.unmeasured(3, "pg17", TrialStatus.INVALID, "warm"));
    agent.end(Ending.COMPLETED);
    awaitReport(run);

    Map<String, Object> row =
        WAREHOUSE
            .sql("SELECT * FROM reporting.results WHERE run_id = ?::uuid")
            .param(run)
            .query()
            .singleRow();

    assertThat(row).contains(entry("trials", 2), entry("transactions", 10L), entry("tps", null));
    assertThat((double) row.get("latency_p50_ms")).isCloseTo(1, withinPercentage(0.1));
    assertThat((double) row.get("latency_p99_ms")).isCloseTo(100, withinPercentage(0.1));
    assertThat((double) row.get("value")).isCloseTo(10, within(1e-9));
  }

  @Test
  void telemetryViewsHaveTheTrialsRowsAndNullForWhatWasNotMeasured() {
    String run = submit();
    agent.lease();
    agent.send(agent.valid(1, "pg18", 10));
    String ofRun = " JOIN reporting.trials t USING (trial_id) WHERE run_id = '" + run + "'";

    assertThat(asReader("SELECT name || '=' || value FROM reporting.trial_settings" + ofRun))
        .containsExactlyInAnyOrder("work_mem=4MB", "effective_io_concurrency=16");
    assertThat(
            asReader(
                "SELECT (context, i.read_bytes, i.write_bytes, extend_bytes, t.wal_bytes)::text FROM reporting.trial_io i"
                    + ofRun))
        .containsExactly("(bulkread,8192,0,,)");
    assertThat(
            asReader(
                "SELECT (wait_event_type, wait_event, wait_ms)::text FROM reporting.trial_waits"
                    + ofRun))
        .containsExactly("(IO,DataFileRead,7.5)");
    agent.service.describe(
        agent.enrolment.id(),
        new Host(
            agent.host.name(),
            Map.of(),
            new Host.Hardware("", "7.0", "", 8, 0, "", ""),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            null));
    assertThat(
            asReader(
                "SELECT (kernel, cores)::text FROM reporting.hosts WHERE run_id = '" + run + "'"))
        .containsExactly("(6.1,2)");
  }

  @Test
  void everyViewAndColumnHasAComment() {
    Map<String, List<String>> comments = new TreeMap<>();
    WAREHOUSE
        .sql(
            """
            SELECT relname, obj_description(c.oid), col_description(c.oid, attnum)
            FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
            WHERE relnamespace = 'reporting'::regnamespace
            """)
        .query(
            row -> {
              comments
                  .computeIfAbsent(row.getString(1), _ -> new ArrayList<>())
                  .addAll(Arrays.asList(row.getString(2), row.getString(3)));
            });

    assertThat(comments)
        .containsOnlyKeys(
            "runs",
            "trials",
            "samples",
            "results",
            "comparisons",
            "version_comparison",
            "gates",
            "trial_settings",
            "trial_io",
            "trial_waits",
            "hosts");
    comments.forEach((view, texts) -> assertThat(texts).as(view).doesNotContainNull());
  }

  @Test
  void readerSeesTheViewsAndNothingElse() {
    String run = submit();

    assertThat(asReader("SELECT status FROM reporting.runs WHERE run_id = '" + run + "'"))
        .containsExactly("queued");
    for (String sql :
        List.of(
            "SELECT name FROM control.tokens",
            "SELECT host FROM warehouse.trials",
            "DELETE FROM reporting.trials RETURNING host")) {
      assertThatThrownBy(() -> asReader(sql))
          .isInstanceOf(DataAccessException.class)
          .rootCause()
          .hasMessageContaining("permission denied");
    }
  }

  private static List<String> asReader(String sql) {
    return SERVICE
        .getBean(TransactionTemplate.class)
        .execute(
            _ -> {
              WAREHOUSE.sql("SET LOCAL ROLE pgtrial_reader").update();
              return WAREHOUSE.sql(sql).query(String.class).list();
            });
  }
}
