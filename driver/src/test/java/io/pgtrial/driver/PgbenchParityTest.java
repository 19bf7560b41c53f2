package io.pgtrial.driver;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.driver.evaluation.EvaluationError;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.evaluation.Scope;
import io.pgtrial.plan.Job;
import io.pgtrial.sql.Command;
import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.ScriptParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The same script and seed through pgbench 18 and the engine: the server must see no difference.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class PgbenchParityTest {
  private static final String LOG = "CREATE TABLE log (a text, b text, c text)";

  @AutoClose private final TestServer server = new TestServer();

  PgbenchParityTest() throws IOException, SQLException {}

  @ParameterizedTest
  @CsvSource({
    "language, simple",
    "language, extended",
    "language, prepared",
    "functions, simple",
    "functions, prepared",
    "substitution, simple",
    "pipelines, extended",
    "pipelines, prepared"
  })
  void serverReceivesAndStoresTheSame(String name, String protocol) throws Exception {
    String script = Files.readString(Path.of("src/test/resources/scripts", name + ".sql"));

    assertSame(
        script,
        "-c 2 -t 8 -s 3 -D given=007 -D flag=YE -D real=2.50 -M " + protocol,
        TestServer.script(
            script,
            "clients: 2, transactions: 8, scale: 3, variables: {given: '007', flag: YE, real: '2.50'}, protocol: "
                + protocol));
  }

  @ParameterizedTest
  @CsvSource({"tpcb, tpcb-like", "simple-update, simple-update", "select-only, select-only"})
  void builtInWorkloadSendsPgbenchsOwnStatements(String type, String builtIn) throws Exception {
    server.reset("");
    server.pgbench(server.port(), null, "-i -s 1 -q");

    List<List<String>> theirs =
        tapped(port -> server.pgbench(port, null, "-t 20 -M prepared -b " + builtIn));
    List<List<String>> ours =
        tapped(
            port ->
                server.measure(
                    TestServer.job("scale: 1, transactions: 20, protocol: prepared, type: " + type),
                    port));

    // pgbench's first connection asks for the scale.
    assertThat(ours).containsExactly(theirs.getLast());
  }

  @Test
  void loadAndTheBuiltInDatasetGiveTheTablesOfPgbenchInit() throws Exception {
    server.reset("");
    assertThat(server.pgbench(server.port(), null, "-i -s 2 -q").exitCode()).isZero();
    List<String> theirs = describeTables();

    server.reset(String.join("\n", TestServer.scenario("type: tpcb, scale: 2").dataset().setup()));
    assertThat(describeTables()).isEqualTo(theirs);

    Metrics load = server.measure(TestServer.job("type: load, scale: 2")).metrics();
    assertThat(describeTables()).isEqualTo(theirs);
    assertThat(
            server.query(
                "SELECT relallfrozen >= relpages - 1 FROM pg_class WHERE relname = 'pgbench_accounts'"))
        .containsExactly("t");
    assertThat(
            EnumSet.range(Metric.LOAD_DROP_MS, Metric.LOAD_KEYS_MS).stream()
                .mapToDouble(step -> load.get(step).orElseThrow())
                .sum())
        .isCloseTo(load.get(Metric.ELAPSED_MS).orElseThrow(), withinPercentage(5));
  }

  @Test
  void randomExpressionsHaveTheSameValuesAndTheSameErrors() throws Exception {
    RandomExpressions expressions = new RandomExpressions(1);
    List<String> sound = new ArrayList<>();
    List<String> faulty = new ArrayList<>();
    while (sound.size() < 3000) {
      String expression = expressions.next();
      (hasValue(expression) ? sound : faulty).add(expression);
    }

    String script =
        sound.stream()
            .map(each -> "\\set v " + each + "\nINSERT INTO log VALUES (':v', '" + each + "');\n")
            .collect(joining());
    assertSame(script, "-t 1", TestServer.script(script, "transactions: 1"));
    assertThat(faulty.subList(0, 150))
        .allSatisfy(
            each ->
                assertThat(server.pgbench(server.port(), "\\set v " + each, "-t 1").exitCode())
                    .as(each)
                    .isNotZero());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          \\set v 9223372036854775807 + 1             | integer overflow
          \\set v -9223372036854775808 / -1           | integer overflow
          \\set v 1 % 0                               | division by zero
          \\set v int(1e19)                           | out of range for an integer
          \\set v random(2, 1)                        | is empty
          \\set v random(-1, 9223372036854775807)     | too large
          \\set v random_gaussian(1, 9, 1.9)          | at least 2
          \\set v random_exponential(1, 9, 0)         | above 0
          \\set v random_zipfian(1, 9, 1)             | from 1.001
          \\set v permute(1, 0)                       | above 0
          SELECT 'x' AS w \\gset~\\set v :w + 1       | not a number
          SELECT 1 AS w WHERE false \\gset            | exactly one row, found 0
          SELECT 1 \\gset                             | not a variable name
          BEGIN;                                      | inside a transaction
          SELECT 1;~SELEC 2;                          | line 2: ERROR: syntax error
          """)
  void whatAbortsPgbenchFailsTheTrial(String lines, String message) throws Exception {
    String script = lines.replace('~', '\n');

    assertThat(server.pgbench(server.port(), script, "-t 1").exitCode()).isEqualTo(2);
    assertThatThrownBy(() -> server.measure(TestServer.script(script, "transactions: 1")))
        .isInstanceOf(LoadFailure.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "prepared"})
  void retriesRepeatTheRandomValuesAndAreCountedAlike(String protocol) throws Exception {
    String setup =
        LOG
            + """
            ; CREATE SEQUENCE tries;
            CREATE FUNCTION flaky(n int) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
              IF nextval('tries') % 7 IN (1, 2, 3, 5) THEN RAISE USING ERRCODE = (ARRAY['40001', '40P01'])[1 + n % 2]; END IF;
            END $$
            """;
    String script = "\\set n random(1, 1000)\nSELECT flaky(:n);\nINSERT INTO log VALUES (:n);";
    server.reset(setup);
    String theirs =
        server
            .pgbench(
                server.port(), script, "-t 30 --max-tries 3 --failures-detailed -M " + protocol)
            .text();
    List<String> stored = server.query("TABLE log");

    server.reset(setup);
    Metrics ours =
        server
            .measure(
                TestServer.script(script, "transactions: 30, max_tries: 3, protocol: " + protocol))
            .metrics();

    assertThat(server.query("TABLE log")).isEqualTo(stored);
    assertThat(ours.count(Metric.FAILED_TRANSACTIONS)).isPositive();
    assertThat(theirs)
        .contains(
            "actually processed: " + ours.count(Metric.TRANSACTIONS) + "/30",
            "failed transactions: " + ours.count(Metric.FAILED_TRANSACTIONS) + " ",
            "serialization failures: " + ours.count(Metric.SERIALIZATION_FAILURES) + " ",
            "deadlock failures: " + ours.count(Metric.DEADLOCK_FAILURES) + " ",
            "transactions retried: " + ours.count(Metric.RETRIED_TRANSACTIONS) + " ",
            "number of retries: " + ours.count(Metric.RETRIES) + "\n");
  }

  private interface Run {
    Object on(int port) throws Exception;
  }

  private void assertSame(String script, String options, Job job) throws Exception {
    server.reset(LOG);
    List<List<String>> theirs =
        tapped(
            port ->
                assertThat(server.pgbench(port, script, options))
                    .matches(output -> output.exitCode() == 0));
    List<String> stored = server.query("SELECT * FROM log ORDER BY 1, 2, 3");

    server.reset(LOG);
    List<List<String>> ours = tapped(port -> server.measure(job, port));

    assertThat(ours).hasSameSizeAs(theirs);
    for (int client = 0; client < ours.size(); client++) {
      assertThat(ours.get(client))
          .zipSatisfy(theirs.get(client), (sent, expected) -> assertThat(sent).isEqualTo(expected));
    }
    assertThat(server.query("SELECT * FROM log ORDER BY 1, 2, 3")).isNotEmpty().isEqualTo(stored);
  }

  private List<List<String>> tapped(Run run) throws Exception {
    try (WireTap tap = new WireTap(server.port())) {
      run.on(tap.port());
      return tap.transcripts();
    }
  }

  private static boolean hasValue(String expression) {
    try {
      new Scope(new Prng(0))
          .compile(
              ((Command.Assign) ScriptParser.parse("\\set v " + expression).getFirst()).value())
          .evaluate();
      return true;
    } catch (ScriptError | EvaluationError _) {
      return false;
    }
  }

  private List<String> describeTables() throws SQLException {
    String contents =
        Stream.of("accounts", "branches", "tellers", "history")
            .map(
                table ->
                    " UNION ALL SELECT '%1$s ' || md5(coalesce(string_agg(t::text, ',' ORDER BY ctid), '')) FROM pgbench_%1$s t"
                        .formatted(table))
            .collect(joining());
    return server.query(
        """
        SELECT concat_ws(' ', relname, reloptions, attnum, attname, format_type(atttypid, atttypmod), attnotnull)
        FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 WHERE relnamespace = 'public'::regnamespace
        UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
        """
            + contents
            + " ORDER BY 1");
  }
}
