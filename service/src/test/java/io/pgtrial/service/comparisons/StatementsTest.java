package io.pgtrial.service.comparisons;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.run.Digest;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.Sameness;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.run.StatementResult;
import io.pgtrial.api.run.StatementVerdict;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatementsTest {
  private static final Digest ONE = digest("one");
  private static final Digest TWO = digest("two");
  private static final QueryOutcome FINE = answering(ONE, ONE);
  private static final QueryOutcome FAILS =
      new QueryOutcome(null, List.of(), "no such column", List.of(1), null, null);

  private interface Behaviour {
    ScriptFigures of(String name, boolean onVariant, int round);
  }

  private final RandomGenerator random = new SplittableRandom(1);

  @Test
  void rowsComeWorstFirstAndTheTotalLeavesOutWhatBroke() {
    Analysis analysis =
        analyse(
            List.of("faster", "same", "slower", "clock", "changed", "broken", "never"),
            "{workload: w, answers: same}, {workload: w, statement: same, max_regression: 10%}",
            (name, onVariant, round) ->
                switch (name) {
                  case "faster" -> took(onVariant ? 5 : 10, FINE);
                  case "slower" -> took(onVariant ? 15 : 10, FINE);
                  case "clock" -> took(10, answering(digest(onVariant + "" + round)));
                  case "changed" -> took(10, onVariant ? answering(TWO, TWO) : FINE);
                  case "broken" -> onVariant ? failed() : took(950, FINE);
                  case "never" -> failed();
                  default -> took(10, FINE);
                });

    List<StatementResult> rows = analysis.statements();
    assertThat(rows.subList(0, 4))
        .extracting(
            StatementResult::name,
            StatementResult::verdict,
            StatementResult::answer,
            StatementResult::error)
        .containsExactly(
            tuple("broken", StatementVerdict.BROKEN, null, "no such column"),
                tuple("changed", StatementVerdict.EQUIVALENT, Sameness.DIFFERENT, null),
            tuple("slower", StatementVerdict.WORSE, Sameness.SAME, null),
                tuple("never", StatementVerdict.INCONCLUSIVE, null, "on both: no such column"));
    assertThat(rows.get(1).differingRows()).containsExactly("- one", "+ two");
    assertThat(rows)
        .filteredOn(row -> row.name().equals("clock"))
        .extracting(StatementResult::answer)
        .containsExactly(Sameness.UNSTABLE);
    assertThat(rows.getLast().impact()).isCloseTo(0.005, within(0.0003));
    assertThat(analysis.comparisons("a", _ -> Map.of()).getFirst().speedup())
        .isCloseTo(1, within(0.02));
    assertThat(analysis.gates())
        .extracting(GateResult::outcome, GateResult::detail)
        .containsExactly(
            tuple(Outcome.FAILED, "changed differs and broken is broken"),
            tuple(Outcome.PASSED, null));
  }

  @Test
  void gateOnEveryStatementNamesTheWorstAndACountThatWasZeroCanFailIt() {
    Analysis analysis =
        analyse(
            List.of("one", "two"),
            "{workload: w, statement: '*', max_regression: 25%}, {workload: w, statement: '*', metric: temp_bytes, max_regression: 0%}",
            (name, onVariant, _) -> {
              ScriptFigures figures = took(onVariant && name.equals("one") ? 20 : 10, FINE);
              return new ScriptFigures(
                  name,
                  figures
                      .metrics()
                      .with(Metric.TEMP_BYTES, onVariant && name.equals("two") ? 8192 : 0),
                  List.of(),
                  FINE);
            });

    assertThat(analysis.gates())
        .extracting(GateResult::outcome, GateResult::detail)
        .containsExactly(tuple(Outcome.FAILED, "one"), tuple(Outcome.FAILED, "two"));
  }

  @Test
  void fiftyUnchangedStatementsShareOneChanceInTwentyOfAFalseWinner() {
    List<String> names = IntStream.range(0, 50).mapToObj(index -> "q" + index).toList();

    long withAWinner =
        IntStream.range(0, 200)
            .filter(
                _ ->
                    analyse(
                            names,
                            "{workload: w, answers: same}",
                            (_, _, _) -> took(10 * Math.exp(0.2 * random.nextGaussian()), FINE))
                        .statements()
                        .stream()
                        .anyMatch(row -> row.speedupLow() > 1 || row.speedupHigh() < 1))
            .count();

    assertThat(withAWinner).isBetween(3L, 18L);
  }

  @Test
  void rowsThatALimitTakesInNoOrderMayDiffer() {
    assertThat(
            new Answers(List.of(FINE), List.of(answering(TWO)), "SELECT n FROM t LIMIT 1")
                .sameness())
        .contains(Sameness.UNSTABLE);
    assertThat(
            new Answers(
                    List.of(FINE), List.of(answering(TWO)), "SELECT n FROM t ORDER BY n LIMIT 1")
                .sameness())
        .contains(Sameness.DIFFERENT);
    assertThat(
            new Answers(List.of(answering(ONE)), List.of(answering(TWO)), "SELECT now()")
                .sameness())
        .isEmpty();
  }

  private Analysis analyse(List<String> names, String gates, Behaviour behaviour) {
    Plan plan =
        Plan.parse(
            "{name: a, rounds: 8, variants: [{name: a, postgres: 17}, {name: b, postgres: 18}], gates: [%s], workloads: [{name: w, type: queries, queries: [%s]}]}"
                .formatted(
                    gates,
                    names.stream()
                        .map(name -> "{name: " + name + ", text: SELECT 1}")
                        .collect(joining(", "))));
    List<Trial> trials = new ArrayList<>();
    for (int round = 1; round <= 8; round++) {
      for (String variant : List.of("a", "b")) {
        int number = round;
        List<ScriptFigures> scripts =
            names.stream().map(name -> behaviour.of(name, variant.equals("b"), number)).toList();
        double total =
            scripts.stream()
                .mapToDouble(script -> script.metrics().get(Metric.ELAPSED_MS).orElse(0.0))
                .sum();
        trials.add(
            new Trial(
                trials.size(),
                "w",
                Scenario.UNSWEPT,
                variant,
                "host",
                round,
                1,
                1,
                null,
                false,
                TrialStatus.VALID,
                null,
                Metrics.NONE.with(Metric.ELAPSED_MS, total),
                Evidence.NONE,
                scripts,
                List.of(),
                List.of(),
                Instant.EPOCH,
                Instant.EPOCH));
      }
    }
    return new Analysis(plan, 1, trials);
  }

  private ScriptFigures took(double millis, QueryOutcome outcome) {
    return new ScriptFigures(
        "",
        Metrics.NONE.with(Metric.ELAPSED_MS, millis * (1 + 0.005 * random.nextGaussian())),
        List.of(),
        outcome);
  }

  private static ScriptFigures failed() {
    return new ScriptFigures("", Metrics.NONE, List.of(), FAILS);
  }

  private static QueryOutcome answering(Digest... answers) {
    return new QueryOutcome(null, List.of(answers), null, List.of(), null, null);
  }

  private static Digest digest(String row) {
    return new Digest(1, row, 0, 0, List.of(row));
  }
}
