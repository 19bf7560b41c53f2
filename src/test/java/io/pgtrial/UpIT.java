package io.pgtrial;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pgtrial.api.internal.ProductVersion;
import io.pgtrial.launch.DatabaseUrl;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** One {@code pgtrial up}, used as a person and their scripts would use it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UpIT {
  private static final String SMALL =
      "rounds: 3\nvariants: [{postgres: 17}, {postgres: 18}]\nworkloads: [{type: seq-scan, rows: 1000}]\n";

  @AutoClose private final Machine machine = Machine.withPostgres();
  private Machine.Command up;
  private String url;

  UpIT() throws IOException {}

  @BeforeAll
  void startUp() throws IOException {
    up = machine.start("up", "--port", "0");
    url = up.awaitOutput("is up at (\\S+)");
  }

  @Test
  void planSentWithCurlIsStillInTheWarehouseAfterARestart() throws Exception {
    String id = curl("/runs", "--data-binary", "@" + machine.plan(SMALL)).get("id").asString();
    assertThat(curl("/runs/" + id + "?wait=3m").get("outcome").asString()).isEqualTo("passed");
    String query =
        "select baseline_pg_major, variant_pg_major, variant_io_method, pairs from reporting.version_comparison where run_id = '"
            + id
            + "'";

    up.signal("INT").exits(0);
    assertThat(machine.processes()).isEmpty();
    assertThat(machine.sql(query)).containsExactly("17,18,worker,3");
    startUp();

    assertThat(machine.sql(query)).containsExactly("17,18,worker,3");
    assertThat(curl("/agents").get("items"))
        .singleElement()
        .satisfies(agent -> assertThat(agent.at("/host/postgres").toString()).contains("worker"))
        .satisfies(
            agent ->
                assertThat(agent.at("/host/version").asString()).isEqualTo(ProductVersion.CURRENT));
  }

  /**
   * In every build, AssignmentRunnerTest makes these mistakes and GatesIT checks the exit codes.
   */
  @Tag("soak")
  @Test
  void eachMistakeNamesItsCauseAndTheAgentRunsTheNextPlan() throws IOException {
    assertThat(run(SMALL.replace("rows", "rowz"), 2).err())
        .contains("workloads[0].rowz", "Did you mean \"rows\"?");
    assertThat(run(SMALL + "settings: {io_method: sync}", 4).out())
        .contains("variant pg17: PostgreSQL 17.", "has no setting \"io_method\"");
    assertThat(run(SMALL + "settings: {shared_buffers: 1kB}", 4).out())
        .contains("outside the valid range for parameter \"shared_buffers\"");
    assertThat(run(SMALL.replace("rows: 1000", "rows: 1000, setup: SELEC 1"), 4).out())
        .contains("syntax error at or near \"SELEC\"");
    assertThat(run(SMALL.replace("seq-scan, rows: 1000", "sql, query: SELECT 1/0"), 4).out())
        .contains("6 of 6 trials failed", "division by zero");
    assertThat(run(SMALL + "hosts: {env: elsewhere}", 4).err())
        .contains("no enrolled agent has the labels");

    assertThat(run(SMALL, 0).out()).contains("6 of 6 trials valid");
  }

  /** In every build, BrowserIT watches a run and cancels it. */
  @Tag("soak")
  @Test
  void samplesArriveWhileTheTrialRunsAndCancelStopsIt() throws IOException {
    String plan =
        machine.plan(
            "labels: {kind: long}\nvariants: [{postgres: 18}]\nworkloads: [{type: tpcb, scale: 1, duration: 1h}]");
    String id = machine.start("run", plan, "--detach").exits(0).out().strip();

    await()
        .atMost(Machine.PATIENCE)
        .until(
            () ->
                machine.query(
                    "select status from trials join samples s using (trial_id) where s.tps > 0 and second = 2 and run_id = '"
                        + id
                        + "'"),
            List.of("running")::equals);

    assertThat(machine.start("cancel", id).exits(0).out()).contains("is cancelled");
    assertThat(machine.start("runs", "--label", "kind=long").exits(0).out().lines().skip(1))
        .singleElement()
        .asString()
        .contains(id, "cancelled");
    assertThat(machine.start("show", id).exits(0).out())
        .contains("the run ended before this trial did");
  }

  @Test
  void sqlReadsOnlyAndKeepsTextAsText() throws IOException {
    assertThat(
            machine.sql(
                "select current_user, '=1+1', -1.5, 'a,\"b', null, '{\"k\": 1}'::jsonb ? 'k'"))
        .containsExactly("pgtrial_reader,'=1+1,-1.5,\"a,\"\"b\",,t");
    assertThat(machine.start("sql", "table control.tokens").exits(2).err())
        .contains("permission denied");
  }

  @Test
  void urlLetsAnotherToolInAsTheReaderWhoCannotWrite() throws Exception {
    DatabaseUrl url = DatabaseUrl.parse(machine.start("sql", "--url").exits(0).out());

    try (Connection connection =
            DriverManager.getConnection(
                url.jdbcUrl(), url.credentials().get("user"), url.credentials().get("password"));
        Statement statement = connection.createStatement()) {
      assertThat(
              statement
                  .executeQuery(
                      "SELECT FROM (SELECT count(*) FROM runs) counted WHERE current_setting('statement_timeout') = '1min'")
                  .next())
          .isTrue();
      statement.execute("SET default_transaction_read_only = off");
      for (String write :
          List.of(
              "CREATE TABLE public.t ()",
              "CREATE TEMPORARY TABLE t ()",
              "SELECT lo_creat(0)",
              "SET ROLE pgtrial")) {
        assertThatThrownBy(() -> statement.execute(write))
            .hasMessageContaining("permission denied");
      }
    }
  }

  @Test
  void everythingListensOnLoopbackAndSecretsStayPrivate() throws IOException {
    Set<String> sockets = new HashSet<>();
    for (ProcessHandle process : machine.processes()) {
      for (File descriptor :
          requireNonNullElse(new File("/proc/" + process.pid() + "/fd").listFiles(), new File[0])) {
        try {
          sockets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
        } catch (NoSuchFileException _) {
          // It was closed meanwhile, which no listening socket is.
        }
      }
      assertThat(process.info().commandLine().orElse("")).doesNotContain(token());
    }
    List<String> tables = new ArrayList<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      tables.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
    }

    assertThat(
            tables.stream()
                .map(line -> line.strip().split("\\s+", -1))
                .filter(row -> row[3].equals("0A") && sockets.contains("socket:[" + row[9] + "]")))
        .hasSizeGreaterThanOrEqualTo(2)
        .allSatisfy(row -> assertThat(row[1]).contains("0100007F:"));
    assertThat(up.out() + up.err()).doesNotContain(token());
    for (String secret :
        List.of(
            "admin-token",
            "service.json",
            "warehouse/superuser-password",
            "agent/enrolment.json")) {
      assertThat(
              PosixFilePermissions.toString(
                  Files.getPosixFilePermissions(machine.home.resolve(secret))))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void embeddedWarehouseComesBackAfterItIsKilled() throws IOException {
    ProcessHandle.of(
            Long.parseLong(
                Files.readAllLines(machine.home.resolve("warehouse/data/postmaster.pid"))
                    .getFirst()))
        .orElseThrow()
        .destroyForcibly();

    assertThat(run(SMALL.replace("rounds: 3", "rounds: 1"), 0).out())
        .contains("2 of 2 trials valid");
  }

  @Test
  void secondUpSaysWhereTheFirstIs() throws IOException {
    assertThat(machine.start("up", "--port", "0").exits(4).err()).contains("already up at " + url);
  }

  private Machine.Command run(String keys, int exitCode) throws IOException {
    return machine.start("run", machine.plan(keys)).exits(exitCode);
  }

  private String token() throws IOException {
    return Files.readString(machine.home.resolve("admin-token"));
  }

  private JsonNode curl(String path, String... options) throws IOException {
    Stream<String> command =
        Stream.of(
            "curl",
            "-sS",
            "--fail-with-body",
            "-H",
            "Authorization: Bearer " + token(),
            url + "/api/v1" + path);
    return machine
        .execute(Stream.concat(command, Stream.of(options)).toArray(String[]::new))
        .exits(0)
        .json();
  }
}
