package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.postgres.TestTarget;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Targets whose administrator is no superuser, with the quirks of the managed services. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class ManagedServerTest {
  private static final String ROLES =
      "SELECT string_agg(rolname || ':' || (SELECT count(*) FROM pg_auth_members WHERE r.oid IN (roleid, member)), ' ' ORDER BY rolname) FROM pg_roles r";

  @AutoClose private final TestTarget target = new TestTarget();
  @AutoClose private final TestHost host = new TestHost();
  private final String rolesBefore;

  ManagedServerTest() throws Exception {
    String password = " PASSWORD '" + TestTarget.PASSWORD + "'";
    target.psql(
        "CREATE ROLE cloud_admin LOGIN CREATEDB CREATEROLE IN ROLE pg_monitor" + password,
        "CREATE ROLE reader LOGIN" + password,
        "CREATE DATABASE shop",
        "ALTER DATABASE shop SET work_mem = '6MB'",
        // Aurora has the view and the function, and raises an error in them.
        "CREATE FUNCTION refuse() RETURNS numeric LANGUAGE plpgsql AS 'BEGIN RAISE feature_not_supported; END'",
        "SET allow_system_table_mods = on",
        "ALTER VIEW pg_stat_wal RENAME TO former_stat_wal",
        "CREATE VIEW pg_catalog.pg_stat_wal AS SELECT refuse() AS wal_bytes",
        "GRANT SELECT ON pg_stat_wal TO PUBLIC",
        "REVOKE EXECUTE ON FUNCTION pg_current_wal_insert_lsn FROM PUBLIC",
        "UPDATE pg_database SET datallowconn = true WHERE datname = 'template0'");
    // Azure gives the schema public of every new database to its administrators.
    target.psqlAt(target.url("postgres", "template0"), "ALTER SCHEMA public OWNER TO cloud_admin");
    target.psqlAt(
        target.url("postgres", "shop"),
        "CREATE TABLE items AS SELECT generate_series(1, 4) AS n",
        "GRANT SELECT ON items TO reader");
    Files.writeString(
        host.folder.resolve("app.sql"),
        """
        SET transaction_timeout = 0;
        CREATE EXTENSION IF NOT EXISTS pg_stat_statements WITH SCHEMA public;
        CREATE TABLE public.t AS SELECT generate_series(1, 10) AS n;
        CREATE TABLE public.other ();
        ALTER TABLE public.t OWNER TO app_owner;
        ALTER TABLE public.other OWNER TO reader;
        ALTER TABLE public.t ENABLE ROW LEVEL SECURITY;
        CREATE POLICY few ON public.t TO app_rw USING (n <= current_setting('app.most')::int);
        GRANT ALL ON public.t TO app_rw;
        """);
    host.config =
        "datasets: {app: {dump: app.sql}}\ntargets: {cloud: {url: '%s', databases: {shop: '%s'}}}"
            .formatted(target.url("cloud_admin"), target.url("reader", "shop"));
    rolesBefore = target.psql(ROLES);
  }

  @AfterEach
  void noRoleIsLeftBehindOrChanged() {
    target.assertIsAsItWas();
    assertThat(target.psql(ROLES)).isEqualTo(rolesBefore);
  }

  @Test
  void dumpKeepsItsPoliciesAndRefusedTelemetryIsAbsent() {
    List<TrialEnd> trials =
        host.trials(
            "rounds: 2\nvariants: [{target: cloud, settings: {app.most: 3}}]\nworkloads: [{type: sql, cache: keep, dataset: app, role: app_rw, query: DELETE FROM t}]");

    assertThat(trials)
        .hasSize(2)
        .allSatisfy(
            trial -> {
              assertThat(trial.evidence().work().rows()).as(trial.reason()).isEqualTo(3);
              assertThat(trial.metrics().values())
                  .containsKey("commits")
                  .doesNotContainKey("wal_bytes");
              assertThat(String.join("\n", trial.evidence().data().database().notKept()))
                  .contains(
                      "(reader)", "the owners of some objects", "the extension pg_stat_statements");
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      dataset: app, role: reader             | takes over none
      extensions: pg_stat_statements         | Give the target's url a role that may
      dataset: shop, setup: DROP TABLE items | takes no setup
      """)
  void whatATargetCannotGiveIsRefusedWithTheWayForward(String keys, String advice) {
    assertThat(
            host.run(
                    "variants: [{target: cloud}]\nworkloads: [{type: sql, cache: keep, query: SELECT 1, "
                        + keys
                        + "}]")
                .reason())
        .contains(advice);
  }

  @Test
  void databaseIsQueriedInPlaceAsItsRoleAndNothingIsWritten() {
    String written =
        "SELECT pg_snapshot_xmax(pg_current_snapshot()), (SELECT count(*) FROM pg_db_role_setting)";
    target.psql("ALTER SYSTEM SET autovacuum = off", "SELECT pg_reload_conf()");
    String before = target.psql(written);

    host.trials(
        """
        variants: [{name: plain, target: cloud, postgresql_conf: "work_mem = 1MB\\nshared_buffers = 1GB"}, {name: tuned, target: cloud, settings: {work_mem: 7MB}}]
        workloads: [{name: read, type: sql, cache: warm, dataset: shop, query: TABLE items}, {name: write, type: sql, cache: keep, dataset: shop, query: DELETE FROM items}]
        """);

    assertThat(host.trial("read", "plain").evidence())
        .extracting(
            it -> it.work().rows(),
            it -> it.data().dataset(),
            evidence -> evidence.configuration().settings().get("work_mem"),
            evidence -> evidence.configuration().skippedSettings().keySet())
        .containsExactly(4L, "shop@in-place", "6MB", Set.of("shared_buffers"));
    assertThat(host.trial("read", "tuned").evidence().configuration().settings())
        .containsEntry("work_mem", "7MB");
    assertThat(host.trial("write", "plain").reason()).contains("DELETE is refused");
    assertThat(target.psql(written)).isEqualTo(before);
    target.psql("ALTER SYSTEM RESET autovacuum", "SELECT pg_reload_conf()");
  }

  @Test
  void scratchDatabaseIsDroppedWhileAutovacuumIsInIt() throws Exception {
    target.psql("ALTER SYSTEM SET autovacuum_naptime = 1", "SELECT pg_reload_conf()");
    FutureTask<Ending> run =
        new FutureTask<>(
            () ->
                host.run(
                    """
        variants: [{target: cloud}]
        workloads:
          - type: sql
            cache: keep
            reset: never
            setup: CREATE TABLE t (n int) WITH (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 1)
            query: INSERT INTO t SELECT generate_series(1, 100000); SELECT pg_stat_force_next_flush(); SELECT 1; SELECT pg_sleep(600)
        """));
    Thread thread = Thread.ofVirtual().start(run);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                target
                    .psql(
                        "SELECT count(*) FROM pg_stat_progress_vacuum WHERE relid >= 16384 AND datname ~ 'pgtrial' AND pid IN (SELECT pid FROM pg_stat_activity WHERE backend_type = 'autovacuum worker')")
                    .equals("1"));

    thread.interrupt();

    assertThat(run.get(1, TimeUnit.MINUTES)).isEqualTo(Ending.STOPPED);
    target.psql("ALTER SYSTEM RESET autovacuum_naptime", "SELECT pg_reload_conf()");
  }

  @Test
  void dumpOfANewerVersionIsRestoredInto14() throws Exception {
    try (TestTarget old = new TestTarget("14")) {
      target.program(
          "pg_dump",
          "-Fc -f "
              + host.folder.resolve("shop.dump")
              + " '"
              + target.url("postgres", "shop")
              + "'");

      host.run(
          "datasets: {shop: {dump: shop.dump}}\ntargets: {old: {url: '%s'}}"
              .formatted(
                  old.url("postgres")
                      .replace("sslmode=verify-full", "ssl=true&sslpassword=unused")),
          TestHost.assignment(
              "variants: [{target: old}]\nworkloads: [{type: sql, cache: keep, dataset: shop, role: reader, query: TABLE items}]",
              1));

      assertThat(host.trial("sql", "old").evidence().work().rows()).isEqualTo(4);
      assertThat(old.psql("SELECT count(*) FROM pg_roles WHERE oid >= 16384")).isEqualTo("0");
    }
  }
}
