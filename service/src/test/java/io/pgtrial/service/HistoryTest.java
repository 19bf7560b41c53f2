package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgtrial.api.access.Role;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.history.History;
import io.pgtrial.api.run.Annotation;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Slicing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class HistoryTest extends ServiceTestBase {
  private static final String GATE =
      "gates: [{workload: scan, variant: pg18, max_regression: 10%, against: {last: 7}}]\n";

  private final FakeAgent agent = agent("a");
  private String workloadKeys = "";
  private String planKeys = "";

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

  @Test
  void lastingRegressionFailsEveryNightUntilItIsAcceptedAndTheNextOneFailsToo() {
    startNightlySeries();
    List<String> bad = IntStream.range(0, 3).mapToObj(night -> night(1500 + night)).toList();
    assertThat(bad).extracting(this::outcome).containsOnly(Outcome.FAILED);
    assertThat(awaitReport(bad.getLast()).notes())
        .anyMatch(note -> note.endsWith("pgtrial accept " + bad.getLast()));

    assertRefused(
        403, "only they or an admin", () -> withRole("s", Role.SUBMITTER).accept(bad.getLast()));
    assertThat(admin.accept(bad.getLast()).acceptedBy()).isEqualTo("admin");

    String normal = night(1510);
    assertThat(outcome(normal)).isEqualTo(Outcome.PASSED);
    assertThat(outcome(night(1800))).isEqualTo(Outcome.FAILED);
    assertRefused(409, "nothing to accept", () -> admin.accept(normal));
    assertThat(
            asReader(
                "SELECT count(*) FILTER (WHERE held) || ' ' || count(accepted_by) FROM reporting.history WHERE plan = '"
                    + pool
                    + "'"))
        .containsExactly("3 1");

    admin.withdrawAcceptance(bad.getLast());
    assertThat(history("variant", "pg18").getFirst().points())
        .filteredOn(History.Point::held)
        .hasSize(4);
  }

  @Test
  void regressionThatNoiseLeavesInDoubtDoesNotBecomeItsOwnReference() {
    planKeys = GATE;
    List.of(900, 1000, 1100).forEach(this::night);

    assertThat(Stream.of(night(1200), night(1200)))
        .map(run -> awaitReport(run).findings().gates().getFirst())
        .extracting(GateResult::outcome, GateResult::observations)
        .containsOnly(tuple(Outcome.INCONCLUSIVE, 3));
  }

  @Test
  void seriesGoesOnAcrossDumpsAndNamesTheNewDump() {
    planKeys = GATE;
    List<String> runs = new ArrayList<>();
    for (int night = 0; night < 7; night++) {
      agent.dataset = "shop@" + night + "+C";
      runs.add(night((night < 4 ? 1000 : 20_000) + night));
    }

    assertThat(awaitReport(runs.get(4)).findings().gates())
        .extracting(GateResult::outcome, GateResult::detail)
        .containsExactly(
            tuple(
                Outcome.FAILED,
                "unpaired, against 4 earlier runs; changed since: dataset shop@3+C -> shop@4+C"));
    assertThat(changes()).containsExactly("pg18 4 dataset dataset shop@3+C -> shop@4+C");
    agent.dataset = "other@1+C";
    night(1000);
    assertThat(history("variant", "pg18"))
        .extracting(History::datasetVersion)
        .containsExactly("shop@6+C", "other@1+C");
  }

  @Test
  void runOfAnotherWorkloadNeitherHasTheNightlyReferenceNorJoinsIt() {
    startNightlySeries();
    workloadKeys = ", executions: 7";
    GateResult other = awaitReport(night(100)).findings().gates().getFirst();
    workloadKeys = "";

    assertThat(other.outcome()).isEqualTo(Outcome.INCONCLUSIVE);
    assertThat(other.observations()).isZero();
    assertThat(outcome(night(1500))).isEqualTo(Outcome.FAILED);
  }

  @Test
  void gateWithoutAReferenceDoesNotPassEvenIfInconclusiveGatesMay() {
    planKeys = GATE.replace("last: 7", "labels: {team: none}") + "on_inconclusive: pass";

    assertThat(outcome(night(1000))).isEqualTo(Outcome.INCONCLUSIVE);
  }

  /** Runs three steady nights and a slow one of a plan named after the pool. Returns the last. */
  static String failAgainstHistory(ServiceTestBase test, FakeAgent agent) {
    String run = "";
    for (int millis : List.of(100, 100, 100, 200)) {
      run = test.submit(test.plan(GATE).replace("name: scan\n", "name: " + test.pool + "\n"));
      agent.lease();
      agent.sendRound(1, millis, millis);
      agent.end(Ending.COMPLETED);
      test.awaitReport(run);
    }
    return run;
  }

  private void startNightlySeries() {
    planKeys = GATE;
    List.of(1000, 1010, 990).forEach(this::night);
  }

  private String night(int millis) {
    return run("main", 500, millis);
  }

  private Outcome outcome(String run) {
    return awaitReport(run).run().outcome();
  }

  private String run(String branch, long pg17, long pg18) {
    String run =
        submit(
            plan(planKeys)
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
