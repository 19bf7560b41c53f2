package io.pgtrial.traffic.log;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.api.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogFormsTest {
  private static final String TIME = "2026-01-05 10:00:00.000 UTC";
  private static final String ISO = "2026-01-05T10:00:00.000000000Z";
  private static final long MICROS = Instant.parse(ISO).toEpochMilli() * 1000;

  /** Random statements and values are made of these, which look like the parts of a log. */
  private static final List<String> PIECES =
      List.of(
          "\n",
          "\n",
          "\r\n",
          "\t",
          " ",
          "'",
          "\"",
          ",",
          "\\",
          "é漢😀",
          "\uFFFD",
          "a | b",
          "{\"log\":\"x\"}",
          "LOG:  statement: x",
          "DETAIL:  ",
          ", $2 = ",
          "[7-2] ",
          ISO + " ",
          TIME + ",",
          "#011f4b ",
          "Jan  5 10:00:00 db1 postgres[41]: ",
          "x".repeat(950));

  /** Each of these wraps one line. */
  private static final Map<String, UnaryOperator<String>> WRAPPERS =
      Map.ofEntries(
          entry("none", line -> line),
          entry("Windows", line -> line + "\r"),
          entry("Compose", line -> "db-1  | " + line + "\nweb-1 | GET /"),
          entry("Compose in colour", line -> "\033[36mdb_1  |\033[0m " + ISO + " " + line),
          entry("docker logs -t", line -> ISO + " " + line),
          entry("kubectl", line -> "[pod/db-0/postgres] " + ISO + " " + line),
          entry(
              "CRI",
              line -> {
                int half = line.offsetByCodePoints(0, line.codePointCount(0, line.length()) / 2);
                return "%s stderr P %s\n%s stderr F %s"
                    .formatted(ISO, line.substring(0, half), ISO, line.substring(half));
              }),
          entry(
              "json-file",
              line -> Json.write(Map.of("log", line + "\n", "stream", "stderr", "time", ISO))),
          entry("journald", line -> "Jan 05 10:00:00 db1 postgres[9]: " + line),
          entry("short-iso", line -> "2026-01-05T10:00:00+0000 db1 postgres[9]: " + line),
          entry(
              "short-full",
              line -> "Mon 2026-01-05 10:00:00 UTC db1 postgresql.service[9]: " + line),
          entry(
              "journald's JSON", line -> Json.write(Map.of("_PID", "9", "MESSAGE", numbers(line)))),
          entry("Cloud SQL", line -> Json.write(Map.of("textPayload", line, "timestamp", ISO))));

  private record Sent(int process, String sql, String value) {
    String message() {
      return "duration: 0.100 ms  execute py:1: " + sql;
    }

    String detail() {
      return "Parameters: $1 = '" + value.replace("'", "''") + "'";
    }

    String stderr() {
      String prefix = TIME + " [" + process + "] app@shop ";
      return "%sLOG:  %s\n%sDETAIL:  %s\n"
          .formatted(
              prefix, message().replace("\n", "\n\t"), prefix, detail().replace("\n", "\n\t"));
    }

    String csv() {
      return "%s,\"app\",\"shop\",%d,\"[local]\",1.%d,1,\"SELECT\",%s,1/1,0,LOG,00000,\"%s\",\"%s\",,,,,,,,\"psql\"\n"
          .formatted(
              TIME,
              process,
              process,
              TIME,
              message().replace("\"", "\"\""),
              detail().replace("\"", "\"\""));
    }

    String json() {
      return Json.write(
              Map.of(
                  "timestamp",
                  TIME,
                  "user",
                  "app",
                  "dbname",
                  "shop",
                  "session_id",
                  "1." + process,
                  "error_severity",
                  "LOG",
                  "message",
                  message(),
                  "detail",
                  detail()))
          + "\n";
    }

    /** Splits the message as the server does for syslog: at each line's end, and after 900. */
    List<String> syslog(String header) {
      List<String> lines = new ArrayList<>();
      for (String line : stderr().split("\n", -1)) {
        for (int start = 0; start < line.length(); ) {
          int end = Math.min(line.length(), start + 900);
          end -= end < line.length() && Character.isLowSurrogate(line.charAt(end)) ? 1 : 0;
          String piece = line.substring(start, end).replace("\t", "#011").replace("\r", "#015");
          lines.add(
              header.replace("PID", "" + process)
                  + "[7-"
                  + (lines.size() + 1)
                  + "] "
                  + piece
                  + "\n");
          start = end;
        }
      }
      return lines;
    }
  }

  static Stream<String> wrappers() {
    return WRAPPERS.keySet().stream().sorted();
  }

  @ParameterizedTest
  @MethodSource("wrappers")
  void anyTextComesThroughAnyWrapperInAnyForm(String wrapper) throws IOException {
    List<Sent> sent = traffic(200, wrapper.equals("journald's JSON") ? "\uFFFD" : "none");
    for (Stream<String> form :
        List.of(
            sent.stream().map(Sent::stderr),
            sent.stream().map(Sent::csv),
            sent.stream().map(Sent::json))) {
      TestLog log = TestLog.of(wrap(form.collect(joining()), wrapper));

      assertCalls(log, sent);
      assertThat(log.reader().linesNotUnderstood() > 0).isEqualTo(wrapper.equals("Compose"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Jan  5 10:00:00 db1 postgres[PID]: ",
        "2026-01-05T11:00:00.000000+01:00 db1 postgres[PID]: ",
        "<134>1 2026-01-05T10:00:00Z db1 postgres PID - - ",
        "2026-01-05T10:00:00+00:00 app[postgres.PID]: [GREEN] ",
        "2026-01-05T10:00:00+00:00 d.af28-a1 app[postgres.PID] [AQUA] "
      })
  void piecesOfTwoProcessesAreJoinedThoughSyslogMixesThem(String header) throws IOException {
    List<Sent> sent = traffic(200, "\t");
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < sent.size(); index += 2) {
      List<String> one = sent.get(index).syslog(header);
      List<String> other = sent.get(index + 1).syslog(header);
      for (int line = 0; line < Math.max(one.size(), other.size()); line++) {
        text.append(line < one.size() ? one.get(line) : "")
            .append(line < other.size() ? other.get(line) : "");
      }
    }

    assertCalls(TestLog.of(text.toString()), sent);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Jan  5 10:00:00 db1 postgres[41]: [7-1] LOG:  statement: SELECT id\nJan  5 10:00:00 db1 postgres[41]: [7-2] #011FROM t",
        "Jan  5 10:00:00 db1 postgres[41]: [1] LOG:  statement: SELECT\nJan  5 10:00:00 db1 postgres[41]: [2]  id\nJan  5 10:00:00 db1 postgres[41]: [3] #011FROM t",
        "Jan  5 10:00:00 db1 postgres[41]: [7] LOG:  statement: SELECT id#012#011FROM t#012",
        "Jan 05 10:00:00 db1 postgres[41]: LOG:  statement: SELECT id\nJan 05 10:00:00 db1 postgres[41]:         FROM t",
        "Jan 05 10:00:00 db1 postgres[41]: [7] LOG:  statement: SELECT id\n                                          FROM t",
        "[7-1] [41] LOG:  statement: SELECT\n[7-2]  id\n[7-3] \tFROM t",
        "2026-01-05T10:00:00Z 2026-01-05 10:00:00 UTC::@:[41]:LOG:  statement: SELECT id\n\tFROM t",
        "2026-01-05 10:00:00 UTC:10.0.0.1:app@shop:[41]:LOG: duration: 0.100 ms statement: SELECT id\n\tFROM t",
        "\"2026-01-05 10:00:00.000 UTC\",\"app\",\"shop\",41,\"[local]\",1.2,1,\"SELECT\",\"\",1/1,0,LOG,00000,\"statement: SELECT id\nFROM t\",,,,,,,,,\"psql\"",
        "{\"logger\":\"postgres\",\"msg\":\"record\",\"record\":{\"session_id\":\"1.2\",\"error_severity\":\"LOG\",\"message\":\"statement: SELECT id\\nFROM t\"}}",
        "[\n {\"textPayload\": \"[41]: [2-1] db=shop,user=app LOG:  statement: SELECT id\"},\n {\"textPayload\": \"\\tFROM t\"}\n]"
      })
  void statementOfTwoLinesIsWhole(String text) throws IOException {
    for (byte[] bytes :
        List.of((text + "\n").getBytes(UTF_8), ("\uFEFF" + text + "\n").getBytes(UTF_16LE))) {
      TestLog log = TestLog.of(bytes);

      assertThat(log.told()).containsExactly("SELECT id\nFROM t");
      assertThat(log.reader().notUnderstood()).isEmpty();
    }
  }

  @Test
  void lineThatDockerSplitIsJoined() throws IOException {
    String sql = "SELECT " + "x".repeat(20_000);
    String line = "[41] LOG:  statement: " + sql + "\n";
    String head = line.substring(0, 16_384);
    String tail = line.substring(16_384);

    assertThat(
            TestLog.of(Json.write(Map.of("log", head)) + "\n" + Json.write(Map.of("log", tail)))
                .told())
        .containsExactly(sql);
    assertThat(TestLog.of(ISO + " " + head + ISO + " " + tail).told()).containsExactly(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '2026-01-05 10:00:00.000 UTC [%p] '                                       | ''           | ''      | ''
          '2026-01-05 11:00:00.000 CET [%p] a@corp.com@shop '                       | a@corp.com   | shop    | ''
          '2026-01-05 13:00:00 +03 [%p-%l] app@shop %e '                            | app          | shop    | 23505
          '2026-01-05 10:00:00 UTC:10.0.0.1(5%l432):an app@my shop:[%p]:'           | an app       | my shop | ''
          '2026-01-05 10:00:00 UTC:::1(5000):app@shop:[%p]:%e:'                     | app          | shop    | 23505
          '2026-01-05 10:00:00 UTC-695b8a00.%p-'                                    | ''           | ''      | ''
          '2026-01-05 05:00:00 EST [%p]: [%l-1] user=a@b,db=shop,app=x@y z,client=h ' | a@b        | shop    | ''
          '2026-01-05 15:30:00.000 IST %p %l '                                      | ''           | ''      | ''
          '1767607200.000 %e %p '                                                   | ''           | ''      | 23505
          '2026-01-05 09:00:00 UTC 2026-01-05 10:00:00 UTC db=shop user=app pid=%p '  | app        | shop    | ''
          ' sql_error_code = %e time_ms = "2026-01-05 10:00:00.000 UTC" pid="%p" database="shop" user="app" ' | app | shop | 23505
          """)
  void prefixGivesTheOriginAndTheState(String prefix, String user, String database, String state)
      throws IOException {
    String log =
        prefix.replace("%p", "22012").replace("%l", "1").replace("%e", "00000")
            + "LOG:  statement: SELECT 1\n"
            + prefix.replace("%p", "22013").replace("%l", "1").replace("%e", "00000")
            + "LOG:  statement: SELECT 2\n"
            + prefix.replace("%p", "22012").replace("%l", "2").replace("%e", "23505")
            + "ERROR:  duplicate key\n";

    TestLog read = TestLog.of(log);

    assertThat(read.told()).containsExactly("SELECT 2", ("SELECT 1 fails " + state).strip());
    assertThat(read.events())
        .extracting(
            event ->
                List.of(event.origin().user(), event.origin().database(), event.origin().micros()))
        .containsOnly(List.of(user, database, MICROS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"query\":\"SELECT 1\"}\n", "time;query\n10:00;SELECT 1\n", "PK\3\4"})
  void unknownFormIsRefusedAsSuch(String text) {
    assertThatThrownBy(() -> TestLog.of(text))
        .hasMessageStartingWith("its form is not one that pgtrial knows")
        .hasMessageNotContaining("log_");
  }

  @Test
  void logThatEndsAnywhereGivesNoCallThatWasNotMade() throws IOException {
    List<Sent> sent = traffic(4, "x".repeat(950));
    List<String> made = sent.stream().map(each -> each.sql() + " [" + each.value() + "]").toList();
    for (Stream<String> form :
        List.of(
            sent.stream().map(Sent::stderr),
            sent.stream().map(Sent::csv),
            sent.stream().map(Sent::json))) {
      List<String> entries = form.toList();
      String text = String.join("", entries);
      for (int end = entries.getFirst().length(); end < text.length(); end++) {
        assertThat(TestLog.of(text.substring(0, end)).events())
            .filteredOn(LogEvent.Call.class::isInstance)
            .extracting(TestLog::describe)
            .isNotEmpty()
            .isSubsetOf(made);
      }
    }
  }

  @Test
  void damageCostsOnlyTheCallsNearIt() throws IOException {
    RandomGenerator random = new SplittableRandom(2);
    List<Sent> sent = traffic(12, "x".repeat(950));
    List<String> wrappers = wrappers().toList();
    List<String> forms =
        List.of(
            sent.stream().map(Sent::stderr).collect(joining()),
            sent.stream().map(Sent::csv).collect(joining()),
            sent.stream().map(Sent::json).collect(joining()),
            sent.stream()
                .flatMap(each -> each.syslog("Jan  5 10:00:00 db1 postgres[PID]: ").stream())
                .collect(joining()));
    String noise = "\n\n\t \"',:[]{}-.=@()|#$\\0919TZ\0";
    for (int attempt = 0; attempt < 2000; attempt++) {
      StringBuilder text =
          new StringBuilder(
              wrap(
                  forms.get(attempt % forms.size()),
                  wrappers.get(random.nextInt(wrappers.size()))));
      for (int change = 0; change < 2; change++) {
        int place = random.nextInt(300, text.length());
        text.replace(
            place, place + random.nextInt(4), "" + noise.charAt(random.nextInt(noise.length())));
      }

      assertThat(TestLog.of(text.toString()).events())
          .as("%s", text)
          .hasSizeBetween(sent.size() - 4, sent.size() + 2);
    }
  }

  private static void assertCalls(TestLog log, List<Sent> sent) {
    assertThat(log.isWhole()).isTrue();
    assertThat(log.told())
        .containsExactlyElementsOf(
            sent.stream().map(each -> each.sql() + " [" + each.value() + "]").toList());
    assertThat(log.events().stream().map(event -> event.origin().session()).distinct()).hasSize(2);
    assertThat(log.events())
        .extracting(
            event ->
                List.of(event.origin().user(), event.origin().database(), event.origin().micros()))
        .containsOnly(List.of("app", "shop", MICROS));
  }

  private static List<Sent> traffic(int calls, String without) {
    RandomGenerator random = new SplittableRandom(1);
    List<String> pieces = PIECES.stream().filter(piece -> !piece.equals(without)).toList();
    return IntStream.range(0, calls)
        .mapToObj(
            call ->
                new Sent(
                    41 + call % 2, "SELECT $1 " + text(random, pieces) + "!", text(random, pieces)))
        .toList();
  }

  private static String text(RandomGenerator random, List<String> pieces) {
    return random
        .ints(random.nextInt(8), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(joining());
  }

  private static String wrap(String text, String wrapper) {
    return Stream.of(text.substring(0, text.length() - 1).split("\n", -1))
        .map(WRAPPERS.get(wrapper))
        .collect(joining("\n", "", "\n"));
  }

  private static List<Integer> numbers(String line) {
    byte[] bytes = line.getBytes(UTF_8);
    return IntStream.range(0, bytes.length).mapToObj(index -> bytes[index] & 0xff).toList();
  }
}
