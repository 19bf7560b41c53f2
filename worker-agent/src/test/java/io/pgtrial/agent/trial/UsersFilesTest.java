package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.run.TrialDatabase;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.plan.submission.Submissions;
import io.pgtrial.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Setups and configuration files, as the tools that people use write them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class UsersFilesTest {
  private static final String PGTUNE =
      """
      # DB Version: 17
      # OS Type: linux
      # Total Memory (RAM): 1 GB

      max_connections = 20
      shared_buffers = 64MB
      effective_cache_size = 256MB
      checkpoint_completion_target = 0.9
      wal_buffers = 1966kB
      random_page_cost = 1.1
      effective_io_concurrency = 200
      work_mem = 2730kB
      huge_pages = off
      min_wal_size = 100MB
      wal_level = minimal
      max_wal_senders = 0
      """;

  @AutoClose private final TestHost host = new TestHost();

  @Test
  void plainDumpLoadsAsASetupWithItsOwnerAndAMigrationGrantsToANewRole() throws IOException {
    String migration =
        """
        DO $$ BEGIN IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'auditors') THEN CREATE ROLE auditors; END IF; END $$;
        CREATE SCHEMA heroku_ext;
        CREATE EXTENSION pg_stat_statements WITH SCHEMA heroku_ext;
        COMMENT ON EXTENSION pg_stat_statements IS 'tracks statements';
        BEGIN; CREATE ROLE app_ro LOGIN IN ROLE auditors; GRANT SELECT ON depots TO auditors; GRANT USAGE ON SCHEMA heroku_ext TO app_ro; COMMIT;
        """;

    TrialEnd trial =
        host.trials(
                """
        variants: [{postgres: 17, setup: %s}]
        workloads:
          - type: sql
            cache: keep
            role: app_ro
            setup: %s
            query: |
              SELECT FROM heroku_ext.pg_stat_statements;
              SELECT FROM depots, pg_tables WHERE tablename = 'depots' AND tableowner = 'logistics' AND (name IS NULL OR name = 'King''s Cross; north')
        """
                    .formatted(
                        Json.write(migration),
                        Json.write(Files.readString(Path.of("src/test/resources/plain-dump.sql")))))
            .getFirst();

    assertThat(trial.evidence().work().rows()).as(trial.reason()).isEqualTo(2);
    assertThat(trial.evidence().data().database())
        .isEqualTo(new TrialDatabase("UTF8", "libc", "C", "app_ro", List.of()));
  }

  @Test
  void setupThatIsADumpCutBetweenTwoStatementsIsRefused() {
    String plan =
        "{name: a, variants: [{postgres: 18}], workloads: [{type: sql, query: SELECT 1, setup: %s}]}";
    String cut = "-- PostgreSQL database dump\nCREATE TABLE t ();\n";

    assertThatThrownBy(() -> Submissions.parse(plan.formatted(Json.write(cut))))
        .hasMessageContaining("has been cut short");
    assertThat(
            Submissions.parse(
                    plan.formatted(Json.write(cut + "-- PostgreSQL database dump complete")))
                .scenarios())
        .hasSize(1);
  }

  @Test
  void setupRunsInThePlansLocaleAndSearchPathAndItsErrorNamesTheFileAndLine() {
    String plan =
        """
        settings: {search_path: app}
        database: {locale_provider: icu, locale: de-DE}
        variants: [{postgres: 18}]
        workloads:
          - type: sql
            cache: keep
            extensions: pg_buffercache
            setup: [CREATE SCHEMA app, "-- file: db/V2__fill.sql", "SELECT 1;\\n\\nCREATE TABLE t AS SELECT WHERE 'ä' < 'B'"]
            query: SELECT FROM app.t WHERE to_regclass('public.pg_buffercache') IS NOT NULL
        """;

    assertThat(host.trials(plan).getFirst().evidence().work().rows()).isOne();
    assertThat(
            host.run(
                    plan.replace("CREATE TABLE", "CREATE TABEL")
                        .replace("postgres: 18", "postgres: 18, setup: SELECT 2"))
                .reason())
        .contains("at db/V2__fill.sql, line 3", "TABEL");
  }

  @Test
  void initdbsOwnFileAndPgTunesOutputRunAtTheFirstTry() throws IOException {
    String ofInitdb =
        Files.readString(
            TestPostgres.newCluster(host.folder.resolve("initdb"), "18", "secret")
                .dataDirectory()
                .resolve("postgresql.conf"));

    List<TrialEnd> trials =
        host.trials(
            """
        postgresql_conf: [%s, "port = 5432\\nssl = on\\nio_method = sync\\nsynchronous_standby_names = '*'\\nauto_explain.log_analyze = on\\npg_stat_statements.track = all"]
        variants: [{postgres: 17}, {postgres: 18}, {name: tuned, postgres: 18, postgresql_conf: %s}]
        workloads: [{type: sql, cache: keep, query: CREATE TABLE t ()}]
        """
                .formatted(Json.write(ofInitdb), Json.write(PGTUNE)));

    assertThat(trials).extracting(TrialEnd::status).hasSize(3).containsOnly(TrialStatus.VALID);
    assertThat(host.trial("sql", "pg17").evidence().configuration().skippedSettings())
        .containsKeys(
            "port", "ssl", "lc_messages", "synchronous_standby_names", "auto_explain.log_analyze")
        .containsEntry("io_method", "not in PostgreSQL 17");
    assertThat(host.trial("sql", "pg18").evidence().configuration().settings())
        .contains(entry("io_method", "sync"), entry("pg_stat_statements.track", "all"));
    assertThat(host.trial("sql", "tuned").evidence().configuration().settings())
        .contains(entry("work_mem", "2730kB"), entry("io_method", "worker"));
    assertThat(host.trial("sql", "tuned").evidence().configuration().settingSources())
        .containsEntry("work_mem", "postgresql_conf");
  }

  @Test
  void confsTimeZoneAndDateStyleReachTheClients() {
    TrialEnd trial =
        host.trials(
                """
                postgresql_conf: "TimeZone = 'Asia/Tokyo'\\nDateStyle = 'sql, dmy'"
                variants: [{postgres: 18}]
                workloads:
                  - type: sql
                    cache: keep
                    query: RESET timezone; SELECT WHERE timestamptz '01/02/2026 00:00+00'::text = '01/02/2026 09:00:00 JST'
                """)
            .getFirst();

    assertThat(trial.evidence().work().rows()).as(trial.reason()).isOne();
    assertThat(trial.evidence().configuration().skippedSettings()).isEmpty();
    assertThat(trial.evidence().configuration().settingSources())
        .contains(entry("timezone", "postgresql_conf"), entry("datestyle", "postgresql_conf"));
  }

  @Test
  void planSaysWhenOnlyTheBuildKeptItsStatementFromBeingCompiled() {
    host.trials(
        """
        settings: {jit_above_cost: 5}
        variants: [{name: jit, postgres: 18}, {name: none, postgres: 18, settings: {jit: off}}]
        workloads:
          - {name: cheap, type: sql, cache: keep, query: SELECT 1}
          - {name: dear, type: sql, cache: keep, query: "SELECT sum(n) FROM generate_series(1, 1000) AS n"}
        """);

    assertThat(host.ended())
        .hasSize(4)
        .allSatisfy(
            trial ->
                assertThat(
                        trial.end().evidence().work().queryPlan().contains(PlanText.NOT_COMPILED))
                    .isEqualTo(
                        trial.workload().equals("dear")
                            && trial.variant().equals("jit")
                            && trial
                                .end()
                                .evidence()
                                .server()
                                .build()
                                .get("jit")
                                .equals("missing")));
  }

  @Test
  void oneRunNamesEveryBadSettingOfEveryVariant() {
    assertThat(
            host.run(
                    """
        settings: {archive_command: x, wrok_mem: 1MB}
        variants: [{postgres: 17, settings: {jit: maybe, work_mem: 1}}, {postgres: 18, settings: {shared_bufers: 1GB}}]
        workloads: [{type: sql, query: SELECT 1}]
        """)
                .reason())
        .contains(
            "variants pg17 and pg18: the setting \"archive_command\"",
            "\"wrok_mem\"",
            "\"jit\" requires a Boolean",
            "outside the valid range",
            "\"shared_bufers\"");
  }
}
