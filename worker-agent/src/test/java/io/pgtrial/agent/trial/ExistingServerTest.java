package io.pgtrial.agent.trial;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.pgtrial.agent.existing.TargetRollback;
import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.postgres.TestTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class ExistingServerTest {
  private static final String WRITER =
      """
      workloads:
        - type: sql
          cache: keep
          setup: |
            CREATE SCHEMA app; CREATE TABLE app.t AS SELECT generate_series(1, 10) n;
            DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET search_path = app, public', current_database()); END $$
          query: INSERT INTO t TABLE t; TABLE t
      """;

  @AutoClose private final TestTarget target = new TestTarget();
  @AutoClose private final TestHost host = new TestHost();

  ExistingServerTest() throws Exception {
    target.psql(
        "CREATE ROLE cloud_admin LOGIN CREATEDB CREATEROLE PASSWORD '"
            + TestTarget.PASSWORD
            + "' IN ROLE pg_monitor");
    host.config =
        "targets: {managed: %s, remote: {url: '%s'}}"
            .formatted(target.managed(target.startCommand()), target.url("cloud_admin"));
  }

  @AfterEach
  void serverIsAsItWasAndNoResultHasItsPassword() throws IOException {
    target.assertIsAsItWas();
    assertThat(TargetRollback.all(host.resources("").journal(), Map.of())).isEmpty();
    assertThat(Json.write(host.updates)).doesNotContain(TestTarget.PASSWORD);
    host.freshDrivers = false;
    assertThat(host.processesLeft()).isEmpty();
  }

  @Test
  void managedServerIsRestartedWithEachVariantsSettingsAndCanBeCold() {
    host.trials(
        """
        variants: [{target: managed, settings: {shared_buffers: 32MB}, matrix: {io_method: [sync, worker]}}]
        workloads: [{type: seq-scan, rows: 100000}]
        """);

    for (String method : List.of("sync", "worker")) {
      TrialEnd trial = host.trial("seq-scan", "managed-" + method);
      assertThat(trial.status()).isEqualTo(TrialStatus.VALID);
      assertThat(trial.evidence().configuration().settings())
          .contains(
              entry("io_method", method),
              entry("shared_buffers", "32MB"),
              entry("work_mem", "5MB"));
      assertThat(trial.evidence().data().residentFraction()).isLessThanOrEqualTo(0.01);
      assertThat(trial.metrics().get(Metric.SERVER_CPU_MS)).isPresent();
    }
  }

  @Test
  void serverReachedByUrlTakesSessionSettingsOnlyAndIsNeverRestarted() {
    String started = target.psql("SELECT pg_postmaster_start_time()");

    host.trials(
        """
        rounds: 2
        variants:
          - {name: tuned, target: remote, settings: {work_mem: 9MB, shared_buffers: 131072kB}}
          - {name: plain, target: remote}
          - {name: other, target: remote, settings: {io_method: sync}}
        """
            + WRITER
            + "  - {type: seq-scan, rows: 10}");

    assertThat(host.ended())
        .filteredOn(trial -> trial.end().status() == TrialStatus.VALID)
        .hasSize(4)
        .extracting(
            TrialUpdate::variant,
            trial -> trial.end().evidence().configuration().settings().get("work_mem"),
            trial -> trial.end().evidence().work().rows())
        .containsOnly(tuple("tuned", "9MB", 20L), tuple("plain", "5MB", 20L));
    assertThat(host.trial("sql", "plain").metrics().values())
        .containsKey("wal_bytes")
        .doesNotContainKeys("server_cpu_ms", "host_cpu_utilization", "device_iops");
    assertThat(host.trial("sql", "plain").evidence().configuration().settingSources())
        .contains(
            entry("work_mem", "the target's configuration file"),
            entry("search_path", "ALTER ROLE"))
        .doesNotContainKey("jit");
    assertThat(host.trial("sql", "tuned").evidence().configuration().settingSources())
        .doesNotContainKey("work_mem");
    assertThat(host.trial("sql", "other").reason())
        .contains("io_method is worker on the target remote, not sync");
    assertThat(host.trial("seq-scan", "plain").reason())
        .contains("cache: cold needs stop and start commands");
    assertThat(target.psql("SELECT pg_postmaster_start_time()")).isEqualTo(started);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          managed | shared_buffers: 1kB   | outside the valid range
          managed | shared_bufers: 1GB    | Did you mean "shared_buffers"?
          remote  | work_mem: lots        | invalid value for parameter "work_mem"
          remote  | track_io_timing: on   | permission denied
          other   | work_mem: 1MB         | no target named "other"
          """)
  void badSettingEndsTheRunWithTheCause(String name, String settings, String cause) {
    assertThat(
            host.run("variants: [{target: " + name + ", settings: {" + settings + "}}]\n" + WRITER)
                .reason())
        .contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          managed | wal_level: minimal, max_wal_senders: 0 | max_wal_senders
          managed | archive_mode: on                       | archive_mode
          managed | max_slot_wal_keep_size: 1MB            | max_slot_wal_keep_size
          managed | full_page_writes: of                   | full_page_writes
          managed | zero_damaged_pages: on                 | zero_damaged_pages
          remote  | ignore_checksum_failure: on            | ignore_checksum_failure
          """)
  void settingThatCanDoLastingHarmIsRefusedBeforeAnyRestart(
      String name, String settings, String refused) {
    String started = target.psql("SELECT pg_postmaster_start_time()");

    Ending ending =
        host.run("variants: [{target: " + name + ", settings: {" + settings + "}}]\n" + WRITER);

    assertThat(ending.reason()).contains('"' + refused + "\" is refused", "allow_settings");
    assertThat(target.psql("SELECT pg_postmaster_start_time()")).isEqualTo(started);
  }

  @Test
  void limitThatAStandbyMustShareIsNotRaisedWhileThereMayBeOne() {
    target.psql("SELECT pg_create_physical_replication_slot('standby')");
    Ending ending =
        host.run("variants: [{target: managed, settings: {max_connections: 200}}]\n" + WRITER);
    target.psql("SELECT pg_drop_replication_slot('standby')");

    assertThat(ending.reason()).contains("\"max_connections\" is refused: a standby");
  }

  @ParameterizedTest
  @CsvSource({"basebackup_to_shell.command, is refused", "plperl.on_init, no loaded library"})
  void extensionsPrivilegedTextNeverReachesTheServer(String setting, String cause)
      throws IOException {
    String settings = "{shared_preload_libraries: basebackup_to_shell, " + setting + ": dangerous}";

    Ending ending =
        host.run(
            host.config + "\nallow_settings: shared_preload_libraries",
            TestHost.assignment(
                "variants: [{target: managed, settings: " + settings + "}]\n" + WRITER, 1));

    assertThat(ending.reason()).contains(setting, cause);
    assertThat(host.folder.resolve("state/journal/managed.replaced"))
        .content(ISO_8859_1)
        .contains("shared_preload_libraries")
        .doesNotContain("dangerous");
  }

  @Test
  void valuesOnTheSafeSideAndThoseThatTheConfigAllowsAreAdmitted() {
    host.run(
        host.config.replace("timeout: 30s", "timeout: 30s, allow_settings: full_page_writes"),
        TestHost.assignment(
            "variants: [{target: managed, settings: {full_page_writes: off, fsync: on, wal_level: replica, max_connections: 200}}]\n"
                + WRITER,
            1));

    assertThat(host.trial("sql", "managed").settings())
        .contains(
            entry("full_page_writes", "off"),
            entry("fsync", "on"),
            entry("max_connections", "200"));
  }

  @Test
  void withoutResetEachVariantHasADatabaseOfItsOwn() {
    host.trials(
        "variants: [{name: a, target: remote}, {name: b, target: remote}]\n"
            + WRITER.replace("cache: keep", "cache: keep\n    reset: never"));

    assertThat(host.ended())
        .extracting(trial -> trial.end().evidence().work().rows())
        .containsExactly(20L, 20L);
  }

  @Test
  void settingThatAlterSystemOutranksIsNotMeasured() {
    target.psql("ALTER SYSTEM SET max_connections = 50");
    Ending ending =
        host.run("variants: [{target: managed, settings: {max_connections: 60}}]\n" + WRITER);
    target.psql("ALTER SYSTEM RESET max_connections");

    assertThat(ending.reason()).contains("max_connections = 50, not 60", "postgresql.auto.conf");
  }

  @Test
  void interruptEndsTheBlockedQueryOnTheServerToo() throws Exception {
    host.freshDrivers = true;
    host.samples.clear();
    FutureTask<Ending> run =
        new FutureTask<>(
            () ->
                host.run(
                    "variants: [{target: remote}]\nworkloads: [{type: sql, cache: keep, query: SELECT pg_sleep(600)}]"));
    Thread thread = Thread.ofVirtual().start(run);
    await().atMost(Duration.ofMinutes(1)).until(() -> !host.samples.isEmpty());

    thread.interrupt();

    assertThat(run.get(1, TimeUnit.MINUTES)).isEqualTo(Ending.STOPPED);
    assertThat(target.psql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"))
        .isEqualTo("0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"managed", "remote"})
  void crashOnATargetCostsOnlyItsOwnTrial(String name) throws Exception {
    host.samples.clear();
    FutureTask<List<TrialEnd>> run =
        new FutureTask<>(
            () ->
                host.trials(
                    "variants: [{target: "
                        + name
                        + "}]\nworkloads: [{name: a, %1$s(600)}, {name: b, %1$s(0)}]"
                            .formatted("type: sql, cache: keep, query: SELECT pg_sleep")));
    Thread.ofVirtual().start(run);
    await().atMost(Duration.ofMinutes(1)).until(() -> !host.samples.isEmpty());

    ProcessHandle.of(
            Long.parseLong(
                target.psql("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")))
        .orElseThrow()
        .destroyForcibly();

    assertThat(run.get(1, TimeUnit.MINUTES))
        .extracting(TrialEnd::status)
        .containsExactly(TrialStatus.FAILED, TrialStatus.VALID);
  }

  @Test
  void dumpIsRestoredIntoTheScratchDatabase() {
    Path dump = host.folder.resolve("app.dump");
    target.psql("CREATE TABLE people AS SELECT generate_series(1, 7) AS id");
    TestTarget.run(
        "%s -Fc -t people -f %s '%s'"
            .formatted(
                target.cluster.installation().program("pg_dump"), dump, target.url("postgres")));

    host.run(
        host.config + "\ndatasets: {app: {dump: app.dump, version: 1}}",
        TestHost.assignment(
            "variants: [{target: remote}]\nworkloads: [{type: sql, cache: keep, dataset: app, query: DELETE FROM people}]",
            1));

    assertThat(host.trial("sql", "remote").evidence().work().rows()).isEqualTo(7);
    assertThat(target.psql("SELECT count(*) FROM people")).isEqualTo("7");
  }
}
