package io.pgtrial.service;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.history.Import;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportTest extends ServiceTestBase {
  private static final String CURL_DEFAULT = "application/x-www-form-urlencoded";

  @ParameterizedTest
  @CsvSource({
    "9.6, 899.928006, pgbench",
    "10, 1750.047061, pgbench",
    "13, 864.140112, pgbench",
    "15, 831.960598, pg13",
    "18, 2279.046447, pg13"
  })
  void eachVersionsRunsAreFoundBetweenPromptsAndProgress(
      String version, double tps, String variant) {
    Report report = awaitReport(importing(output(version + ".txt")).runId().toString());

    Trial first = report.trials().getFirst();
    assertThat(List.of(first.workload(), first.scenario(), first.variant()))
        .containsExactly("tpcb", "clients=2,scale=1", variant);
    assertThat(first.metrics().get(Metric.TPS)).contains(tps);
    assertThat(first.metrics().count(Metric.TRANSACTIONS)).isEqualTo(100);
    assertThat(report.findings().results())
        .extracting(Result::workload)
        .contains("select-only+read.sql")
        .doesNotContain("broken.sql");
    assertThat(report.run().imported()).isTrue();
    assertThat(report.findings().comparisons()).isEmpty();
  }

  @Test
  void throttledFailingReconnectingAndCutShortRunsAreEachTakenForWhatTheyAre() {
    Import.Result result = importing(output("18.txt"));

    Report report = awaitReport(result.runId().toString());
    assertThat(report.findings().results())
        .extracting(Result::scenario, Result::metric)
        .contains(
            tuple("clients=1,protocol=prepared,rate=200,scale=1", Metric.LATENCY_MEAN_MS),
            tuple("clients=1,connect=each,scale=1", Metric.TPS));
    assertThat(result.warnings())
        .hasSize(2)
        .anySatisfy(each -> assertThat(each).contains("no final tps"))
        .anySatisfy(each -> assertThat(each).contains("64 of 200 transactions failed"));
    assertThat(
            asReader(
                "SELECT DISTINCT imported FROM reporting.trials WHERE run_id = '"
                    + result.runId()
                    + "'"))
        .containsExactly("t");
    assertRefused(
        422, "never paired", () -> admin.compareWithin(result.runId().toString(), "pg13"));
  }

  @Test
  void importingAgainAddsOnlyWhatIsNewHoweverTheFileWasSavedOrQuoted() {
    int added = importing(output("13.txt")).added();

    Import.Result again =
        importing(
            output("13.txt")
                .replaceAll("(?m)^", "2026-01-02T03:04:05Z \033[0m> ")
                .replace("\n", "\r\n"));
    Import.Result longer = importing(output("13.txt") + output("10.txt"));

    assertThat(again)
        .extracting(Import.Result::runId, Import.Result::added, Import.Result::known)
        .containsExactly(null, 0, added);
    assertThat(longer)
        .extracting(Import.Result::added, Import.Result::known)
        .containsExactly(4, added);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '~',
      textBlock =
          """
          $ pgbench -n -f q.sql \\|    --rate=1000      ; 900 ; rate=1000
          $ pgbench \\|> -R 1000 \\|> -f q.sql          ; 900 ; rate=1000
          PS> pgbench.exe shop `|>> -nR1e3              ; 900 ; rate=1000
          $ pgbench --rate "1000" -f q.sql              ; 900 ; rate=1000
          $ pgbench -R 5|failed|$ pgbench -R $RATE      ; 900 ; rate=unknown
          no command                                    ; 900 ; rate=unknown
          no command                                    ; 0.2 ; rate=85
          """)
  void rateComesFromTheCommandLineAndNeverFromTheTpsOfARunThatFellBehind(
      String before, double lagMs, String rate) {
    String text =
        before.replace('|', '\n')
            + "\n"
            + summary("q.sql", 85.4)
                .replace(
                    "tps = ", "rate limit schedule lag: avg " + lagMs + " (max 999) ms\ntps = ");

    assertThat(awaitReport(importing(text).runId().toString()).findings().results())
        .extracting(Result::scenario, Result::metric)
        .containsExactly(tuple("clients=1," + rate + ",scale=1", Metric.LATENCY_MEAN_MS));
  }

  @Test
  void scriptsOfOneFileNameAreSeparateSeriesWithinAFileAndAcrossFiles() {
    assertThat(workloads(summary("fast/q.sql", 4409) + summary("slow/q.sql", 9)))
        .containsExactly("fast/q.sql", "slow/q.sql");
    assertThat(workloads(summary("./slow/q.sql", 10))).containsExactly("slow/q.sql");
    assertThat(workloads(summary("a/r.sql", 11))).containsExactly("r.sql");
    assertThat(workloads(summary("b/r.sql", 12) + summary("a/r.sql", 13)))
        .containsExactly("b/r.sql", "r.sql");
  }

  @Test
  void mixesAreSeparateSeriesUnlessTheirWeightsAreInProportion() {
    String weights =
        "SQL script 1: a.sql\n - weight: %s (targets)\nSQL script 2: b.sql\n - weight: %s (targets)\n";

    assertThat(
            workloads(
                summary("multiple scripts", 1)
                    + weights.formatted(99, 1)
                    + summary("multiple scripts", 2)
                    + weights.formatted(1, 99)
                    + summary("multiple scripts", 3)
                    + weights.formatted(2, 198)))
        .containsExactly("a.sql@99+b.sql@1", "a.sql@1+b.sql@99");
  }

  @Test
  void partitionedTablesAreAnotherScenario() {
    String text =
        summary("q.sql", 1)
            .replace("query mode", "partition method: range\npartitions: 4\nquery mode");

    assertThat(awaitReport(importing(text).runId().toString()).findings().results())
        .extracting(Result::scenario)
        .containsExactly("clients=1,partitions=range-4,scale=1");
  }

  @Test
  void textWithoutARunIsRefused() {
    assertRefused(400, "no output of pgbench", () -> importing("hello"));
    assertRefused(
        400,
        "mixed with another's",
        () ->
            importing(
                output("13.txt")
                    .lines()
                    .limit(14)
                    .collect(joining("\n"))
                    .replace("query mode", "number of clients: 9\nquery mode")));
  }

  private List<String> workloads(String text) {
    return awaitReport(importing(text).runId().toString()).findings().results().stream()
        .map(Result::workload)
        .toList();
  }

  private static String summary(String script, double tps) {
    return """
        pgbench (18.6)
        transaction type: %s
        scaling factor: 1
        query mode: simple
        number of clients: 1
        number of transactions actually processed: 500/500
        latency average = 30.271 ms
        tps = %s (without initial connection time)
        """
        .formatted(script, tps);
  }

  static String output(String file) {
    try {
      return Files.readString(Path.of("src/test/resources/pgbench", file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Import.Result importing(String text) {
    return admin.importRuns(new Import(text, pool, Map.of("team", "a"), null, null, pool, null));
  }

  @Test
  void bareOutputSentByCurlIsTheSameAsItsJson() {
    String text = output("18.txt");
    HttpResponse<String> bare =
        send(
            "POST",
            "/imports?measured_at=2025-03-01&label=team:core&name=" + pool + "&host=" + pool,
            "\uFEFF" + text.replace("\n", "\r\n"),
            "Content-Type",
            CURL_DEFAULT);
    HttpResponse<String> json =
        send(
            "POST",
            "/imports",
            Json.write(new Import(text, pool, null, null, null, pool, null)),
            "Content-Type",
            CURL_DEFAULT);

    Import.Result first = Json.read(bare.body(), Import.Result.class);
    assertThat(admin.run(first.runId().toString(), Duration.ZERO))
        .extracting(Run::name, Run::labels, Run::endedAt)
        .containsExactly(pool, Map.of("team", "core"), Instant.parse("2025-03-01T00:00:00Z"));
    assertThat(Json.read(json.body(), Import.Result.class))
        .extracting(Import.Result::added, Import.Result::known)
        .containsExactly(0, first.added());
  }
}
