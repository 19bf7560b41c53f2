package io.pgtrial.service.comparisons;

import static io.pgtrial.service.comparisons.ComparisonTest.FAST;
import static io.pgtrial.service.comparisons.ComparisonTest.SLOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bounds are from SciPy: ttest_1samp(logs, 0, alternative=...).confidence_interval(0.95). */
class GateJudgeTest {
  @ParameterizedTest
  @CsvSource({"18%, FAILED", "18.1%, INCONCLUSIVE", "28.6%, INCONCLUSIVE", "28.7%, PASSED"})
  void timeRegressesByBeingHigher(String limit, Outcome outcome) {
    GateResult gate = judge("scan", "max_regression: " + limit, FAST, SLOW);

    assertThat(gate.estimate()).isCloseTo(0.18043263, within(1e-7));
    assertThat(gate.estimates().bound()).isCloseTo(0.28665425, within(1e-7));
    assertThat(gate.outcome()).isEqualTo(outcome);
    assertThat(gate.rule().baseline()).isEqualTo("v0");
    assertThat(gate.estimates().baselineValue()).isCloseTo(413.823531, within(1e-5));
    assertThat(gate.estimates().variantValue()).isCloseTo(413.823531 * 1.18043263, within(1e-4));
  }

  @ParameterizedTest
  @CsvSource({"15.2%, FAILED", "15.3%, INCONCLUSIVE", "22.2%, INCONCLUSIVE", "22.3%, PASSED"})
  void tpsRegressesByBeingLower(String limit, Outcome outcome) {
    GateResult gate = judge("oltp", "max_regression: " + limit, SLOW, FAST);

    assertThat(gate.estimate()).isCloseTo(0.15285297, within(1e-7));
    assertThat(gate.estimates().bound()).isCloseTo(0.22279042, within(1e-7));
    assertThat(gate.outcome()).isEqualTo(outcome);
  }

  /** The two-sided interval, which a failure needs, is from 367.107 to 466.485. */
  @ParameterizedTest
  @CsvSource({
    "max: 455, 454.563593, PASSED", "max: 454, 454.563593, INCONCLUSIVE",
        "max: 368, 454.563593, INCONCLUSIVE", "max: 367, 454.563593, FAILED",
    "min: 376, 376.734779, PASSED", "min: 377, 376.734779, INCONCLUSIVE",
        "min: 466, 376.734779, INCONCLUSIVE", "min: 467, 376.734779, FAILED"
  })
  void absoluteLimitIsJudgedOnTheVariantAlone(String limit, double bound, Outcome outcome) {
    GateResult gate = judge("oltp", "variant: v1, " + limit, new double[0], FAST);

    assertThat(gate.estimate()).isCloseTo(413.823531, within(1e-5));
    assertThat(gate.estimates().bound()).isCloseTo(bound, within(1e-5));
    assertThat(gate.estimates().oppositeBound())
        .isCloseTo(limit.startsWith("max") ? 367.107 : 466.485, within(1e-3));
    assertThat(gate.outcome()).isEqualTo(outcome);
  }

  @Test
  void failingIsHarderAmongManyGatesAndHostsButPassingIsNot() {
    Measured run =
        new Measured(
                2,
                "rounds: 6\ngates: [{workload: scan, max_regression: 5%}, {workload: scan, max_regression: 28.7%}]")
            .with("scan", "v0", FAST)
            .with("scan", "v1", SLOW);

    assertThat(run.analysis().gates())
        .extracting(GateResult::outcome)
        .containsExactly(Outcome.FAILED, Outcome.PASSED);
    assertThat(new Analysis(run.plan, 3, run.trials).gates())
        .extracting(GateResult::outcome)
        .containsExactly(Outcome.INCONCLUSIVE, Outcome.PASSED);
  }

  @Test
  void countMayBeLimitedToZero() {
    assertThat(
            judge("oltp", "variant: v1, metric: failed_transactions, max: 0", SLOW, FAST).outcome())
        .isEqualTo(Outcome.PASSED);
  }

  @Test
  void tooFewPairsAreInconclusiveAndNoneIsAnError() {
    assertThat(judge("scan", "max_regression: 5%", new double[] {100, 100}, new double[] {1, 1}))
        .extracting(GateResult::outcome, it -> it.estimates().roundsNeeded())
        .containsExactly(Outcome.INCONCLUSIVE, 3);
    assertThat(judge("scan", "max_regression: 5%", SLOW, new double[0]).outcome())
        .isEqualTo(Outcome.ERROR);
    assertThat(judge("scan", "variant: v1, metric: wal_bytes, max: 1", SLOW, FAST).outcome())
        .isEqualTo(Outcome.ERROR);
  }

  private static GateResult judge(
      String workload, String keys, double[] baseline, double[] variant) {
    return new Measured(2, "rounds: 6\ngates: [{workload: " + workload + ", " + keys + "}]")
        .with(workload, "v0", baseline)
        .with(workload, "v1", variant)
        .analysis()
        .gates()
        .getFirst();
  }
}
