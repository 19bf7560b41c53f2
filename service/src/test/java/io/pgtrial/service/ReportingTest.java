package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.service.warehouse.SampleMonths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;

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
    Comparison reported = awaitReport(run).findings().comparisons().getFirst();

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
            entry("speedup_low", reported.ratio().speedupLow()),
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
            null,
            null));
    assertThat(
            asReader(
                "SELECT (kernel, cores)::text FROM reporting.hosts WHERE run_id = '" + run + "'"))
        .containsExactly("(6.1,2)");
  }

  @Test
  void referencePageHasTheCommentOfEveryViewAndColumn() throws IOException {
    StringBuilder page =
        new StringBuilder(
            "# The reporting views\n\nGenerated from the views' comments: `ReportingTest` writes it to `service/target/views.md`.\n");
    WAREHOUSE
        .sql(
            """
        SELECT attnum, relname, obj_description(c.oid), attname, format_type(atttypid, NULL), col_description(c.oid, attnum)
        FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
        WHERE relnamespace = 'reporting'::regnamespace ORDER BY relname, attnum
        """)
        .query(
            row -> {
              assertThat(Arrays.asList(row.getString(3), row.getString(6)))
                  .as(row.getString(2) + "." + row.getString(4))
                  .doesNotContainNull();
              if (row.getInt(1) == 1) {
                page.append(
                    "\n## %s\n\n%s\n\n| column | type | |\n| --- | --- | --- |\n"
                        .formatted(row.getString(2), row.getString(3)));
              }
              page.append(
                  "| `%s` | %s | %s |\n"
                      .formatted(row.getString(4), row.getString(5), row.getString(6)));
            });

    Files.writeString(Path.of("target/views.md"), page);
    assertThat(Path.of("../docs/views.md")).hasContent(page.toString());
  }

  @Test
  void readerHasAStatementTimeout() {
    assertThat(
            WAREHOUSE
                .sql(
                    "SELECT unnest(setconfig) FROM pg_db_role_setting WHERE setrole = 'pgtrial_reader'::regrole")
                .query(String.class)
                .list())
        .contains("statement_timeout=60s", "default_transaction_read_only=on");
  }

  @Test
  void retentionDropsOldMonthsOfSamplesAndKeepsTheirTrials() {
    String run = submit();
    agent.lease();
    List<Instant> times =
        List.of(
            Instant.parse("2001-01-31T23:59:59Z"),
            Instant.parse("2001-02-01T00:00:00Z"),
            Instant.parse("2000-06-01T00:00:00Z"),
            Instant.now());
    agent.send(
        new Batch(
            List.of(agent.valid(1, "pg17", 10)),
            IntStream.range(0, 4)
                .mapToObj(
                    index ->
                        new Sample(
                            1, index + 1, times.get(index), 1000, 1, 0, null, null, null, null))
                .toList(),
            null,
            null));
    WAREHOUSE
        .sql(
            "SELECT warehouse.add_sample_month('2001-01-15'), warehouse.add_sample_month('2001-02-15')")
        .query()
        .singleRow();
    Supplier<List<String>> stored =
        () ->
            WAREHOUSE
                .sql(
                    "SELECT s.tableoid::regclass::text FROM warehouse.samples s JOIN warehouse.trials USING (trial_id) WHERE run_id = ?::uuid AND histogram IS NOT NULL ORDER BY second")
                .param(run)
                .query(String.class)
                .list();
    String thisMonth =
        "warehouse.samples_"
            + YearMonth.from(times.getLast().atZone(ZoneOffset.UTC)).toString().replace('-', '_');
    assertThat(stored.get())
        .containsExactly(
            "warehouse.samples_2001_01",
            "warehouse.samples_2001_02",
            "warehouse.samples_elsewhere",
            thisMonth);

    SERVICE.getBean(SampleMonths.class).dropBefore(Instant.parse("2001-02-20T00:00:00Z"));

    assertThat(stored.get()).containsExactly("warehouse.samples_2001_02", thisMonth);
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
            "CREATE TEMPORARY TABLE t AS SELECT 1",
            "SELECT warehouse.drop_samples_before(now())",
            "DELETE FROM reporting.trials RETURNING host")) {
      assertThatThrownBy(() -> asReader(sql))
          .isInstanceOf(DataAccessException.class)
          .rootCause()
          .hasMessageContaining("permission denied");
    }
  }
}
