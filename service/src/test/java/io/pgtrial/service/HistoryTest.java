package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.history.History;
import io.pgtrial.api.run.Annotation;
import io.pgtrial.api.run.Slicing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTest extends ServiceTestBase {
  private final FakeAgent agent = agent("a");
  private String workloadKeys = "";

  @Test
  void stepIsToldApartByWhatChangedWithItAndGoesWhenItsRunsAreExcluded() {
    List<String> runs = new ArrayList<>();
    for (int point = 0; point < 7; point++) {
      agent.version18 = point < 4 ? "18.6" : "18.7";
      runs.add(
          run("main", 1000 + point + (point < 4 ? 0 : 200), 500 + point + (point < 4 ? 0 : 100)));
    }

    assertThat(changes())
        .containsExactly("pg17 4 unexplained null", "pg18 4 postgres postgres 18.6 -> 18.7");
    assertThat(
            asReader(
                "SELECT round(level_after / level_before * 100) FROM reporting.history WHERE is_change_point AND plan = '"
                    + pool
                    + "' ORDER BY variant"))
        .containsExactly("120", "121");

    admin.annotate(runs.get(5), new Annotation("a backup ran", true));
    assertThat(changes()).isEmpty();
    assertThat(history().getFirst().points().get(5))
        .extracting(History.Point::excluded, History.Point::annotation)
        .containsExactly(true, "a backup ran");
    assertThat(awaitReport(runs.get(5)).trials()).hasSize(2);
    assertThat(admin.annotate(runs.get(5), new Annotation(null, false)).annotation())
        .isEqualTo("a backup ran");
    assertThat(changes()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"1, unexplained", "2, plan"})
  void stepAtAnUpgradeIsBlamedOnThePlanOnlyIfThePlanChanged(int executions, String cause) {
    IntStream.range(0, 3).forEach(point -> run("main", 1000 + point, 500));
    WAREHOUSE
        .sql(
            """
            UPDATE warehouse.points p SET circumstances = circumstances || '{"plan": "0123456789abcdef"}'
            FROM warehouse.series s WHERE s.series_id = p.series_id AND s.plan = ?
            """)
        .param(pool)
        .update();

    workloadKeys = ", executions: " + executions;
    IntStream.range(0, 3).forEach(point -> run("main", 2000 + point, 500));

    assertThat(changes()).singleElement().asString().startsWith("pg17 3 " + cause);
  }

  @Test
  void slicedAndWholeTrialsNeverShareASeries() {
    run("main", 100, 100);
    agent.slicing = new Slicing(100.0, 33, null, null);
    run("main", 120, 120);

    assertThat(history("variant", "pg18"))
        .extracting(History::interleaved, series -> series.points().size())
        .containsExactlyInAnyOrder(tuple(false, 1), tuple(true, 1));
  }

  @Test
  void labelNarrowsASeriesToOneBranch() {
    run("main", 100, 100);
    run("feature", 300, 300);

    assertThat(history("label", "branch:feature", "variant", "pg18"))
        .singleElement()
        .satisfies(
            series ->
                assertThat(series.points())
                    .extracting(point -> Math.round(point.value()))
                    .containsExactly(300L));
    assertThat(history("label", "branch:none")).isEmpty();
    assertThat(history("points", "1").getFirst().points())
        .extracting(point -> point.labels().get("branch"))
        .containsExactly("feature");
  }

  private String run(String branch, long pg17, long pg18) {
    String run =
        submit(
            plan("")
                .replace("name: scan\n", "name: " + pool + "\n")
                .replace("seq-scan", "seq-scan" + workloadKeys)
                .replace("labels: {", "labels: {branch: " + branch + ", "));
    agent.lease();
    agent.sendRound(1, pg17, pg18);
    agent.end(Ending.COMPLETED);
    awaitReport(run);
    return run;
  }

  private List<History> history(String... parameters) {
    List<Map.Entry<String, String>> query = new ArrayList<>(List.of(Map.entry("plan", pool)));
    for (int index = 0; index < parameters.length; index += 2) {
      query.add(Map.entry(parameters[index], parameters[index + 1]));
    }
    return admin.history(query);
  }

  /** The stored ones, which must be those that are found afresh for the one branch. */
  private List<String> changes() {
    assertThat(history("label", "branch:main")).isEqualTo(history());
    return history().stream()
        .flatMap(
            series ->
                series.points().stream()
                    .filter(point -> point.change() != null)
                    .map(
                        point ->
                            "%s %s %s %s"
                                .formatted(
                                    series.variant(),
                                    series.points().indexOf(point),
                                    point.change().cause(),
                                    point.change().detail())))
        .toList();
  }
}
