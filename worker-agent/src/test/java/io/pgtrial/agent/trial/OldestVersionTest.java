package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.plan.submission.SettingRules;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** PostgreSQL 13 lacks options, functions and columns that every later version has. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class OldestVersionTest {
  @AutoClose private final TestHost host = new TestHost();

  OldestVersionTest() {
    host.majors = List.of("13", "14", "18");
  }

  @Test
  void dumpIsRestoredAndAQueryThatSwallowsItsCancelIsEnded() {
    host.config =
        "datasets: {app: {dump: '%s'}}"
            .formatted(Path.of("src/test/resources/plain-dump.sql").toAbsolutePath());

    TrialEnd trial =
        host.trials(
                """
                variants: [{postgres: 13}]
                workloads:
                  - type: queries
                    dataset: app
                    database: {locale: C}
                    statement_timeout: 200ms
                    setup: CREATE FUNCTION swallow() RETURNS int LANGUAGE plpgsql AS 'BEGIN LOOP BEGIN PERFORM pg_sleep(600); EXCEPTION WHEN query_canceled THEN NULL; END; END LOOP; END'
                    queries: [{name: endless, text: SELECT swallow()}, {name: read, text: TABLE depots}]
                """)
            .getFirst();

    assertThat(trial.status()).as(trial.reason()).isEqualTo(TrialStatus.VALID);
    assertThat(trial.evidence().server().serverVersion()).startsWith("13.");
    assertThat(trial.scripts())
        .extracting(query -> query.query().error())
        .containsExactly("it ran past the statement_timeout of 200ms", null);
  }

  @Test
  void linesOfItsConfThatALaterVersionCannotStartWithAreMarkedAsBroken() {
    host.trials(
        """
        postgresql_conf: |
          old_snapshot_threshold = 60
          stats_temp_directory = '/run/postgresql'
          password_encryption = on
          ssl_ecdh_curve = prime256v1
          io_method = sync
          work_mem = 5MB
        variants: [{postgres: 13}, {postgres: 18}]
        workloads: [{type: sql, cache: keep, query: SELECT 1}]
        """);

    assertThat(brokenOn("pg13")).isEmpty();
    assertThat(brokenOn("pg18"))
        .containsExactlyInAnyOrder(
            "old_snapshot_threshold", "stats_temp_directory", "password_encryption");
    assertThat(host.trial("sql", "pg18").evidence().configuration().settings())
        .containsEntry("work_mem", "5MB");
  }

  @Tag("soak")
  @Test
  void dataDirectoryRunsAsItIsAndIsUpgraded() throws Exception {
    Cluster source = TestPostgres.newCluster(host.folder.resolve("source"), "13", "secret");
    try (Server server = source.start(Map.of())) {
      new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, "secret")
          .execute("CREATE TABLE t AS SELECT generate_series(1, 7) AS n");
    }
    host.config = "datasets: {app: {data_dir: source/data}}";

    assertThat(
            host.trials(
                """
                variants: [{postgres: 13}, {postgres: 14}, {postgres: 18}]
                workloads: [{type: sql, cache: keep, dataset: app, query: TABLE t}]
                """))
        .extracting(trial -> trial.evidence().work().rows())
        .containsExactly(7L, 7L, 7L);
  }

  @Tag("soak")
  @Test
  void everyBuiltInWorkloadRunsBesideTheNewestVersion() {
    List<TrialEnd> trials =
        host.trials(
            """
            variants: [{postgres: 13}, {postgres: 18}]
            workloads:
              - {type: seq-scan, rows: 20000}
              - {type: bitmap-scan, rows: 200000}
              - {type: index-scan, rows: 200000}
              - {type: vacuum, rows: 20000}
              - {type: load, scale: 1}
              - {type: tpcb, scale: 1, duration: 300ms, protocol: prepared}
              - {type: order-entry, warehouses: 1, transactions: 50}
              - {type: analytics, scale_factor: 0.01}
              - {type: queries, setup: "CREATE TABLE t AS SELECT random() AS n", queries: [{name: write, text: UPDATE t SET n = 1}]}
            """);

    assertThat(trials)
        .hasSize(18)
        .allSatisfy(
            trial -> assertThat(trial.status()).as(trial.reason()).isEqualTo(TrialStatus.VALID));
  }

  private List<String> brokenOn(String variant) {
    return host
        .trial("sql", variant)
        .evidence()
        .configuration()
        .skippedSettings()
        .entrySet()
        .stream()
        .filter(line -> line.getValue().startsWith(SettingRules.BROKEN))
        .map(Map.Entry::getKey)
        .toList();
  }
}
