package io.pgtrial.traffic.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.traffic.log.LogEvent.Call;
import io.pgtrial.traffic.log.LogEvent.Origin;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogReaderTest {
  @Test
  void callEndsWithItsDurationEvenInTheNextFileAndHasTheTimeOfAllItsSteps() throws IOException {
    List<LogEvent> events = new ArrayList<>();
    LogReader reader = new LogReader(events::add);
    String first =
        """
        [7] LOG:  connection authorized: user=an app database=shop application_name=x
        [7] LOG:  duration: 1.000 ms  parse S_1: SELECT $1
        [7] LOG:  duration: 2.000 ms  bind S_1/C_2: SELECT $1
        [7] DETAIL:  Parameters: $1 = 'a'
        [7] LOG:  execute S_1/C_2: SELECT $1
        [7] DETAIL:  Parameters: $1 = 'a'
        [8] LOG:  statement: COMMIT
        [8] LOG:  duration: 0.500 ms
        """;
    reader.read("a", new ByteArrayInputStream(first.getBytes(UTF_8)));
    reader.read("b", new ByteArrayInputStream("[7] LOG:  duration: 4.000 ms\n".getBytes(UTF_8)));
    reader.finish();

    assertThat(events)
        .containsExactly(
            new Call(new Origin("8", "", "", 0, "a:7"), "COMMIT", null, List.of(), 0.5, null),
            new Call(
                new Origin("7", "an app", "shop", 0, "a:5"),
                "SELECT $1",
                "S_1",
                List.of("a"),
                7,
                null));
  }

  @Test
  void failedCallHasTheValuesOfItsBind() throws IOException {
    TestLog log =
        TestLog.of(
            """
            [7] LOG:  duration: 2.000 ms  bind <unnamed>: SELECT 1 / $1
            [7] DETAIL:  Parameters: $1 = '0'
            [8] ERROR:  canceling autovacuum task
            [7] ERROR:  22012: division by zero
            [7] STATEMENT:  SELECT 1 / $1
            [7] ERROR:  invalid input syntax for type integer: "x"
            [7] CONTEXT:  unnamed portal parameter $1 = '...'
            [7] STATEMENT:  SELECT 1 / $1
            [7] LOG:  connection received: host=[local]
            """);

    assertThat(log.told())
        .containsExactly("SELECT 1 / $1 [0] fails 22012", Flaw.VALUES.reason + " fails", "end");
  }

  @Test
  void slowCallWaitsForItsEndHoweverManyOthersPass() throws IOException {
    String others = "[8] LOG:  statement: SELECT 2\n[8] LOG:  duration: 1.000 ms\n".repeat(25_000);

    List<String> told =
        TestLog.of(
                "[7] LOG:  statement: SELECT 1\n"
                    + others
                    + "[7] ERROR:  timeout\n[7] STATEMENT:  SELECT 1\n")
            .told();

    assertThat(told).hasSize(25_001).endsWith("SELECT 1 fails");
  }

  @Test
  void errorOfACallThatWasPassedOnIsCounted() throws IOException {
    String others = "[8] LOG:  statement: SELECT 2\n".repeat(25_000);

    List<String> told =
        TestLog.of(
                "[7] LOG:  statement: SELECT 1\n"
                    + others
                    + "[7] ERROR:  timeout\n[7] STATEMENT:  SELECT 1\n")
            .told();

    assertThat(told)
        .hasSize(25_002)
        .startsWith("SELECT 1")
        .endsWith(Flaw.LATE_ERROR.reason + " fails");
  }

  @Test
  void valueThatEndsInDotsIsWholeOnlyIfALongerOneShowsIt() throws IOException {
    String call = "[7] LOG:  execute <unnamed>: SELECT $1\n[7] DETAIL:  Parameters: $1 = '%s'\n";

    assertThat(TestLog.of(call.formatted("wait...") + call.formatted("four")).told())
        .containsExactly(Flaw.VALUES.reason, "SELECT $1 [four]");
    assertThat(TestLog.of(call.formatted("wait...") + call.formatted("a longer one")).told())
        .containsExactly("SELECT $1 [wait...]", "SELECT $1 [a longer one]");
  }

  @Test
  void callsThatCannotBeRunAgainHaveTheirReasons() throws IOException {
    String log =
        """
        [7] LOG:  statement: SELECT 'café'
        [7] LOG:  execute <unnamed>: SELECT $1
        [7] LOG:  execute <unnamed>: SELECT '$1'
        [7] LOG:  fastpath function call: "lo_open" (OID 952)
        [7] LOG:  statement: DELETE FROM t
        WHERE id = 5
        [7] LOG:  statement: SELECT 1
        gzip: the archive is full
        [7] LOG:  statement: DELETE FROM t WH\
        """;

    TestLog read = TestLog.of(log.getBytes(ISO_8859_1));

    assertThat(read.told())
        .containsExactly(
            Flaw.NOT_UTF_8.reason,
            Flaw.VALUES.reason,
            "SELECT '$1' []",
            Flaw.FAST_PATH.reason,
            Flaw.CUT.reason,
            "SELECT 1",
            Flaw.CUT.reason);
    assertThat(read.isWhole()).isFalse();
    assertThat(read.reader().notUnderstood())
        .contains("2 lines were not understood. The first is a.log:6.");
  }

  @Test
  void messageThatLostAPieceInSyslogIsCut() throws IOException {
    assertThat(
            TestLog.of(
                    """
                    Jan  5 10:00:00 db1 postgres[41]: [7-1] LOG:  statement: DELETE FROM t
                    Jan  5 10:00:00 db1 postgres[41]: [7-3] #011RETURNING id
                    """)
                .told())
        .containsExactly(Flaw.CUT.reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[7] LOG:  statement: %s",
        "2026-01-05 10:00:00 UTC,,,7,,1.7,1,,,,0,LOG,00000,\"statement: %s\",,,,,,,,,",
        "{\"session_id\":\"1.7\",\"error_severity\":\"LOG\",\"message\":\"statement: %s\"}"
      })
  void statementThatIsTooLongCostsNoOther(String form) throws IOException {
    String line = form + "\n";

    assertThat(TestLog.of(line.formatted("x".repeat(17 << 20)) + line.formatted("SELECT 1")).told())
        .containsExactly(Flaw.TOO_LONG.reason, "SELECT 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [7] LOG:  duration: 250.000 ms  statement: SELECT 1                          | under 250.000 ms
          [7] LOG:  duration: 0.100 ms                                                 | without their statements
          [7] LOG:  duration: 0.100 ms  statement: COMMIT                              | seems to be a sample
          LOG:  statement: SELECT 1                                                    | Add %p
          [1] LOG:  parameter "log_statement_sample_rate" changed to "0.1"~[7] LOG:  duration: 0.100 ms  statement: SELECT 1 | log_statement_sample_rate = 0.1
          """)
  void logThatLacksSomethingIsDoubted(String lines, String doubt) throws IOException {
    assertThat(
            TestLog.of((lines.replace('~', '\n') + "\n").repeat(30)).reader().doubt().orElseThrow())
        .contains(doubt);
  }
}
