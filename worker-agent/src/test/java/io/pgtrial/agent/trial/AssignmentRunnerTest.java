package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Schedule;
import io.pgtrial.postgres.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class AssignmentRunnerTest {
  private static final String TRIVIAL = "workloads: [{type: sql, query: SELECT 1}]\n";
  private static final String BLOCKED_THEN_TRIVIAL =
      """
      variants: [{postgres: 18}]
      workloads:
        - {name: blocked, type: sql, query: SELECT pg_sleep(600)}
        - {name: next, type: sql, query: SELECT 1}
      """;

  @AutoClose private final TestHost host = new TestHost();

  @AfterEach
  void noProcessAndNoWorkingCopyIsLeft() {
    host.freshDrivers = false;
    assertThat(host.processesLeft()).isEmpty();
    assertThat(host.folder.resolve("work")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          17 | io_method: worker                      | has no setting "io_method"                  | move it to the variants that run 18
          17 | io_method: io_uring                    | has no setting "io_method"                  | unrecognized configuration parameter
          18 | io_method: uring                       | invalid value for parameter "io_method"     | Available values
          18 | io_method: io_uring, work_mem: 1       | does not start with its settings            | outside the valid range
          18 | shared_bufers: 1GB                     | has no setting "shared_bufers"              | Did you mean "shared_buffers"?
          18 | auto_explain.log_min_durations: 1      | has no setting                              | no loaded library
          18 | wal_level: minimal                     | does not start with its settings            | WAL streaming
          18 | archive_command: touch x               | "archive_command" is refused                | allow_settings
          18 | listen_addresses: '*'                  | "listen_addresses" is refused               | the agent sets it
          """)
  void badSettingEndsTheRunBeforeAnyTrial(
      String version, String settings, String cause, String detail) {
    Ending ending =
        host.run(
            "variants: [{postgres: 18}, {name: odd, postgres: "
                + version
                + ", settings: {"
                + settings
                + "}}]\n"
                + TRIVIAL);

    assertThat(ending.status()).isEqualTo(Ending.Status.FAILED);
    assertThat(ending.reason()).startsWith("variant odd: ").contains(cause, detail);
    assertThat(host.updates).isEmpty();
  }

  @Test
  void configCanAllowASettingThatLoadsALibrary() {
    host.run(
        "allow_settings: shared_preload_libraries",
        TestHost.assignment(
            "variants: [{postgres: 18, settings: {shared_preload_libraries: auto_explain, auto_explain.log_min_duration: 7}}]\n"
                + TRIVIAL,
            1));

    assertThat(host.trial("sql", "pg18").evidence().configuration().settings())
        .containsEntry("auto_explain.log_min_duration", "7ms");
  }

  @Test
  void extensionsPrivilegedTextIsRefusedUnlessTheConfigAllowsIt() {
    Assignment assignment =
        TestHost.assignment(
            "variants: [{postgres: 18, settings: {shared_preload_libraries: basebackup_to_shell, basebackup_to_shell.command: touch x}}]\n"
                + TRIVIAL,
            1);

    assertThat(host.run("allow_settings: shared_preload_libraries", assignment).reason())
        .contains("\"basebackup_to_shell.command\" is refused", "allow_settings");
    assertThat(
            host.run(
                "allow_settings: [shared_preload_libraries, basebackup_to_shell.command]",
                assignment))
        .isEqualTo(Ending.COMPLETED);
  }

  @Test
  void failedSetupQuotesItsStatementAndIsNotCached() throws IOException {
    host.trials("variants: [{postgres: 18}]\n" + TRIVIAL);
    List<Path> before = cachedDatasets();

    Ending ending =
        host.run(
            "variants: [{postgres: 18}]\nworkloads: [{type: sql, setup: 'SELECT 1; CREATE TABEL t ()', query: SELECT 1}]");
    Ending open =
        host.run(
            "variants: [{postgres: 18}]\nworkloads: [{type: sql, setup: BEGIN, prepare: none, query: SELECT 1}]");

    assertThat(ending.reason())
        .contains(
            "workload sql, variant pg18", "syntax error at or near \"TABEL\"", "CREATE TABEL t ()");
    assertThat(open.reason()).contains("add COMMIT");
    assertThat(cachedDatasets()).isEqualTo(before);
  }

  @Test
  void hugeErrorIsCutInATrialAndInASetup() {
    String raise = "\"DO $$ BEGIN RAISE EXCEPTION '%', repeat('x', 9000000); END $$\"";

    String ofTrial =
        host.trials(
                "variants: [{postgres: 18}]\nworkloads: [{type: sql, cache: keep, query: "
                    + raise
                    + "}]")
            .getFirst()
            .reason();
    String ofSetup =
        host.run("variants: [{postgres: 18, setup: " + raise + "}]\n" + TRIVIAL).reason();

    assertThat(List.of(ofTrial, ofSetup))
        .allSatisfy(
            reason ->
                assertThat(reason)
                    .hasSize(4000)
                    .contains("ERROR: xxx", "cut from 9000", "at RAISE"));
  }

  @Test
  void variantsSetupRunsInANewSession() {
    host.trials(
        """
        variants: [{postgres: 18, setup: DROP INDEX IF EXISTS i}]
        workloads:
          - type: sql
            cache: keep
            setup:
              - SELECT set_config('search_path', '', false)
              - CREATE SCHEMA app; CREATE TABLE app.t (n int); CREATE INDEX i ON app.t (n)
              - ALTER ROLE CURRENT_USER SET search_path = app
              - CREATE TABLE app.same_session AS SELECT WHERE current_setting('search_path') = ''
            query: SELECT FROM same_session WHERE to_regclass('i') IS NULL
        """);

    assertThat(host.trial("sql", "pg18").evidence().work().rows()).isOne();
  }

  @Test
  void datasetIsBuiltOnceForAllThatShareItsShape() {
    String plan =
        """
        variants:
          - {postgres: 18, matrix: {io_method: [sync, worker]}}
          - {name: altered, postgres: 18, setup: UPDATE stamp SET n = 0}
        workloads:
          - type: sql
            setup: CREATE TABLE stamp AS SELECT 1 + (random() * 1e5)::int AS n
            query: SELECT generate_series(1, n) FROM stamp
        """;
    host.trials(plan);
    long stamp = host.trial("sql", "pg18-sync").evidence().work().rows();

    host.trials(plan);

    assertThat(host.trial("sql", "pg18-worker").evidence().work().rows())
        .isPositive()
        .isEqualTo(stamp);
    assertThat(host.trial("sql", "altered").evidence().work().rows()).isZero();
  }

  @Test
  void laterAttemptRunsTheRemainingRoundsInTheSeedsOrder() {
    Assignment assignment =
        TestHost.assignment(
            "rounds: 3\nvariants: [{postgres: 18, matrix: {work_mem: [1MB, 2MB, 3MB]}}]\n"
                + TRIVIAL,
            2);

    host.run("", assignment);

    assertThat(host.finishedRounds).containsExactly(2, 3);
    assertThat(host.ended())
        .extracting(
            trial ->
                "pg18-work_mem="
                    + trial.end().evidence().configuration().settings().get("work_mem"))
        .isEqualTo(
            Schedule.of(Plan.parse(assignment.plan()), assignment.seed()).stream()
                .skip(3)
                .map(entry -> entry.variant().name())
                .toList());
  }

  @Test
  void runStopsAtTheFirstLookThatIsSettledAlsoAfterAResume() {
    String plan = "rounds: {min: 1, max: 8}\nvariants: [{postgres: 18}]\n" + TRIVIAL;
    host.settledFrom = 4;

    assertThat(host.run("", TestHost.assignment(plan, 3))).isEqualTo(Ending.COMPLETED);

    assertThat(host.looks).containsExactly(2, 4);
    assertThat(host.finishedRounds).containsExactly(3, 4);
  }

  @Test
  void matchTakesTheValuesInEffectOnTheBaseline() {
    String plan =
        """
      baseline: pg17
      variants:
        - {postgres: 18, match: [effective_io_concurrency, io_method, work_mem, autovacuum]}
        - {postgres: 17, settings: {work_mem: 8192}}
      """
            + TRIVIAL;

    host.trials(plan);

    assertThat(host.trial("sql", "pg18").evidence().configuration().settings())
        .contains(
            entry("effective_io_concurrency", "1"),
            entry("io_method", "sync"),
            entry("work_mem", "8MB"),
            entry("autovacuum", "off"),
            entry("maintenance_io_concurrency", "16"));
    assertThat(host.run(plan.replace("autovacuum", "io_workers")).reason())
        .contains("cannot match \"io_workers\"");
  }

  @Test
  void trialThatTimesOutFailsAndTheNextOneRuns() {
    host.freshDrivers = true;
    host.trials(BLOCKED_THEN_TRIVIAL.replace("name: blocked", "name: blocked, timeout: 1s"));

    assertThat(host.trial("blocked", "pg18").reason()).contains("timeout of 1s");
    assertThat(host.trial("next", "pg18").status()).isEqualTo(TrialStatus.VALID);
  }

  @ParameterizedTest
  @CsvSource({
    "postgres, 'postmaster was killed by signal 9\nThe client saw: query, line 1'",
    "java, the driver exited"
  })
  void killedProcessFailsItsTrialAndTheNextOneRuns(String program, String reason) throws Exception {
    host.freshDrivers = true;
    FutureTask<List<TrialEnd>> run = new FutureTask<>(() -> host.trials(BLOCKED_THEN_TRIVIAL));
    startAndAwaitASample(run);

    host.processesLeft().stream()
        .filter(child -> child.parent().equals(Optional.of(ProcessHandle.current())))
        .filter(child -> child.info().command().orElse("").endsWith("/" + program))
        .forEach(ProcessHandle::destroyForcibly);

    assertThat(run.get(1, TimeUnit.MINUTES))
        .extracting(TrialEnd::status)
        .containsExactly(TrialStatus.FAILED, TrialStatus.VALID);
    assertThat(run.get().getFirst().reason()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource({"KILL, was terminated by signal 9", "STOP, timeout of 3s"})
  void backendThatDiesOrHangsFailsItsTrialWithTheCauseAndTheNextOneRuns(
      String signal, String reason) throws Exception {
    String plan =
        BLOCKED_THEN_TRIVIAL.replace(
            "name: blocked", "name: blocked, timeout: " + (signal.equals("STOP") ? "3s" : "1h"));
    FutureTask<List<TrialEnd>> run = new FutureTask<>(() -> host.trials(plan));
    startAndAwaitASample(run);

    host.processesLeft().stream()
        .filter(AssignmentRunnerTest::executesASelect)
        .forEach(
            backend ->
                Processes.run(Processes.shell(List.of(), "kill -" + signal + " " + backend.pid())));

    assertThat(run.get(1, TimeUnit.MINUTES))
        .extracting(TrialEnd::status)
        .containsExactly(TrialStatus.FAILED, TrialStatus.VALID);
    assertThat(run.get().getFirst().reason()).contains(reason);
  }

  @Test
  void interruptStopsABlockedQuery() throws Exception {
    FutureTask<Ending> run = new FutureTask<>(() -> host.run(BLOCKED_THEN_TRIVIAL));

    startAndAwaitASample(run).interrupt();

    assertThat(run.get(1, TimeUnit.MINUTES)).isEqualTo(Ending.STOPPED);
    assertThat(host.ended()).isEmpty();
  }

  @Test
  void interruptStopsASlowSetup() throws Exception {
    FutureTask<Ending> run =
        new FutureTask<>(
            () ->
                host.run(
                    "variants: [{postgres: 18}]\nworkloads: [{type: sql, setup: SELECT pg_sleep(600), query: SELECT 1}]"));
    Thread thread = Thread.ofVirtual().start(run);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                ProcessHandle.current()
                        .descendants()
                        .anyMatch(AssignmentRunnerTest::executesASelect)
                    && host.activities.getLast().startsWith("preparing the dataset"));

    thread.interrupt();

    assertThat(run.get(1, TimeUnit.MINUTES)).isEqualTo(Ending.STOPPED);
  }

  private static boolean executesASelect(ProcessHandle backend) {
    try {
      return Files.readString(Path.of("/proc/" + backend.pid() + "/cmdline"))
          .matches("(?s)postgres: trial .* SELECT.*");
    } catch (IOException _) {
      return false;
    }
  }

  private Thread startAndAwaitASample(Runnable run) {
    host.samples.clear();
    Thread thread = Thread.ofVirtual().start(run);
    await().atMost(Duration.ofMinutes(1)).until(() -> !host.samples.isEmpty());
    return thread;
  }

  private List<Path> cachedDatasets() throws IOException {
    try (Stream<Path> datasets = Files.list(host.folder.resolve("datasets"))) {
      return datasets.sorted().toList();
    }
  }
}
