package io.pgtrial.service.comparisons;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.run.BestVariant;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.LostTrials;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.report.Wording;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LostTrialsTest {
  private static final String GATES =
      """
      rounds: 10
      gates:
        - {workload: oltp, max_regression: 50%}
        - {workload: oltp, variant: v1, metric: failed_transactions, max: 0}
      """;

  @ParameterizedTest
  @CsvSource({
    "v1, too_many_failures, 1, 100, INCONCLUSIVE, INCONCLUSIVE, FAILED",
    "v1, too_many_failures, 7, 200, INCONCLUSIVE, INCONCLUSIVE, FAILED",
    "v1, too_many_failures, 7, 20, WORSE, FAILED, FAILED",
    "v1, any_other_cause, 1, 100, INCONCLUSIVE, INCONCLUSIVE, INCONCLUSIVE",
    "v0, too_many_failures, 1, 20, INCONCLUSIVE, FAILED, PASSED",
    "v0, too_many_failures, 1, 200, BETTER, INCONCLUSIVE, PASSED",
    "v1, paused, 2, 100, EQUIVALENT, PASSED, PASSED",
    "v1, not_cold, 2, 100, EQUIVALENT, PASSED, PASSED",
    "v1, paused, 3, 100, INCONCLUSIVE, INCONCLUSIVE, INCONCLUSIVE"
  })
  void survivorsCanCountAgainstTheirSideAndNeverForIt(
      String loser,
      String flag,
      int lost,
      double tps,
      Verdict verdict,
      Outcome regression,
      Outcome failures) {
    Measured run =
        run(tps)
            .losing(loser, flag, IntStream.rangeClosed(1, lost).boxed().toArray(Integer[]::new));

    assertThat(run.comparisons("oltp").getFirst().verdict()).isEqualTo(verdict);
    assertThat(run.analysis().gates())
        .extracting(GateResult::outcome)
        .containsExactly(regression, failures);
    assertThat(run.analysis().gates())
        .extracting(it -> it.estimates().roundsNeeded())
        .containsOnlyNulls();
    assertThat(run.analysis().look().finished()).hasSize(1);
  }

  @Test
  void roundThatWasRunAgainIsNoLoss() {
    Measured run = run(100).losing("v1", "any_other_cause", 10);
    Stream.of("v0", "v1")
        .forEach(
            variant ->
                run.trials.add(Measured.trial("oltp", variant, 2, 10, TrialStatus.VALID, 100)));

    assertThat(run.comparisons("oltp").getFirst())
        .extracting(Comparison::verdict, it -> it.losses().lostTrials())
        .containsExactly(Verdict.EQUIVALENT, LostTrials.NONE);
  }

  @Test
  void variantThatLostTrialsIsNotTheBest() {
    Measured run =
        new Measured(3, "")
            .with("oltp", "v0", 1, 1, 1)
            .with("oltp", "v1", 2, 2, 2)
            .with("oltp", "v2", 9, 9, 9);

    assertThat(run.losing("v2", Evidence.TOO_MANY_FAILURES, 1).analysis().bestVariants())
        .extracting(BestVariant::variant)
        .containsExactly("v1");
  }

  @Test
  void variantWithNoSurvivorReadsAsFailing() {
    Measured run =
        new Measured(2, "")
            .with("oltp", "v0", 1, 1)
            .with("oltp", "v1", 1, 1)
            .losing("v1", Evidence.TOO_MANY_FAILURES, 1, 2);

    assertThat(Wording.verdict(run.comparisons("oltp").getFirst()))
        .isEqualTo("fails (2 trials invalid; 20 transactions failed)");
  }

  private static Measured run(double tps) {
    return new Measured(2, GATES)
        .with("oltp", "v0", DoubleStream.generate(() -> 100).limit(10).toArray())
        .with("oltp", "v1", DoubleStream.generate(() -> tps).limit(10).toArray());
  }
}
