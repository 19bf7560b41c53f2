package io.pgtrial.service.comparisons;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.AnswerFinding;
import io.pgtrial.api.run.Checked;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.Replayed;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.plan.Plan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** A replay at one speed has three rounds on each of two variants, and a limit of 100 ms. */
class SpeedGatesTest {
  @ParameterizedTest
  @CsvSource({
    "latency_p99_ms, 5, none, 0, PASSED",
    "latency_p99_ms, 900, none, 0, FAILED",
    "latency_p99_ms, 5, rate_not_reached, 3, FAILED",
    "latency_p99_ms, 5, rate_not_reached, 1, INCONCLUSIVE",
    "latency_p99_ms, 900, rate_not_reached, 1, FAILED",
    "latency_p99_ms, 5, too_many_failures, 3, FAILED",
    "latency_p99_ms, 900, order_limited, 2, INCONCLUSIVE",
    "latency_p99_ms, 900, order_limited, 1, FAILED",
    "latency_p99_ms, 5, rate_not_reached driver_saturated, 3, INCONCLUSIVE",
    "latency_p99_ms, 5, driver_saturated, 3, PASSED",
    "longest_stall_ms, 900, rate_not_reached order_limited, 3, FAILED"
  })
  void limitOnLatencyIsJudgedOnlyAtItsSpeed(
      String metric, double millis, String flags, int flagged, Outcome outcome) {
    GateResult gate = analyse(metric, millis, flags, flagged).gates().getFirst();

    assertThat(gate.outcome()).as(gate.detail()).isEqualTo(outcome);
    assertThat(gate.barsAPass() && !gate.lostAny()).isEqualTo(outcome == Outcome.INCONCLUSIVE);
  }

  @ParameterizedTest
  @CsvSource({
    "5, none, 0, PASSED",
    "900, none, 0, FAILED",
    "5, rate_not_reached, 3, FAILED",
    "5, rate_not_reached, 1, INCONCLUSIVE",
    "5, rate_not_reached driver_saturated, 3, INCONCLUSIVE",
    "900, order_limited, 3, FAILED"
  })
  void limitOnAStatementsLatencyIsJudgedOnlyAtItsSpeed(
      double millis, String flags, int flagged, Outcome outcome) {
    for (String statement : List.of("q", "'*'")) {
      GateResult gate =
          analyse("latency_mean_ms, statement: " + statement, millis, flags, flagged)
              .gates()
              .getFirst();

      assertThat(gate.outcome()).as(gate.detail()).isEqualTo(outcome);
    }
  }

  @Test
  void roundsEndOnceTheLimitsAreSettled() {
    Analysis farBelow = analyse("longest_stall_ms", 5, "none", 0);

    assertThat(farBelow.look().finished()).hasSize(1);
    assertThat(analyse("longest_stall_ms", 100, "none", 0).look().finished()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0, 3, FAILED", "0, 1, INCONCLUSIVE", "3, 3, PASSED"})
  void statementThatFailsUnderLoadInEveryRoundOfTheVariantAloneIsBroken(
      int roundsOfBaseline, int roundsOfVariant, Outcome outcome) {
    List<Trial> trials = new ArrayList<>();
    for (int round = 1; round <= 3; round++) {
      trials.add(trial(trials.size(), "a", round, 5, List.of(), round <= roundsOfBaseline ? 1 : 0));
      trials.add(trial(trials.size(), "b", round, 5, List.of(), round <= roundsOfVariant ? 1 : 0));
    }

    GateResult gate = new Analysis(plan("longest_stall_ms"), 1, trials).gates().getFirst();

    assertThat(gate.outcome()).as(gate.detail()).isEqualTo(outcome);
  }

  private static Plan plan(String metric) {
    return Plan.parse(
        "{name: a, rounds: {min: 3, max: 6}, variants: [{name: a, postgres: 18}, {name: b, postgres: 18}], gates: [{workload: w, variant: b, metric: %s, max: 100}], workloads: [{name: w, type: replay, dataset: d, speed: [3]}]}"
            .formatted(metric));
  }

  private static Analysis analyse(String metric, double millis, String flags, int flagged) {
    List<Trial> trials = new ArrayList<>();
    for (int round = 1; round <= 3; round++) {
      trials.add(trial(trials.size(), "a", round, millis * (1.2 - round / 10.0), List.of(), 0));
      List<String> own = round <= flagged ? List.of(flags.split(" ", -1)) : List.of();
      trials.add(trial(trials.size(), "b", round, millis * (0.8 + round / 10.0), own, 0));
    }
    return new Analysis(plan(metric), 1, trials);
  }

  private static Trial trial(
      int id, String variant, int round, double millis, List<String> flags, int failures) {
    Metrics metrics = Metrics.NONE.with(Metric.TPS, 300).with(Metric.LONGEST_STALL_MS, millis);
    for (Metric latency : Metric.having(Metric.Trait.LATENCY)) {
      metrics = metrics.with(latency, millis);
    }
    AnswerFinding finding =
        new AnswerFinding(
            List.of(Checked.SAME),
            null,
            List.of(),
            new AnswerFinding.Logged("SELECT ?", 100, List.of(100L), null));
    Replayed.Fidelity fidelity = new Replayed.Fidelity(100, 0, null, 0, null, null, 0, List.of());
    ObjectNode evidence =
        Json.MAPPER.valueToTree(Evidence.NONE.with(new Replayed(List.of(), fidelity, List.of())));
    flags.forEach(evidence.withArray("/flags")::add);
    return new Trial(
        id,
        new VariantKey("w", "speed=3", "host", variant),
        round,
        1,
        32,
        300.0,
        false,
        flags.contains(Evidence.TOO_MANY_FAILURES) ? TrialStatus.INVALID : TrialStatus.VALID,
        null,
        metrics,
        Json.MAPPER.treeToValue(evidence, Evidence.class),
        List.of(
            new ScriptFigures(
                "q",
                metrics.with(Metric.FAILED_TRANSACTIONS, failures),
                List.of(),
                new QueryOutcome(null, null, List.of(), null, List.of(), false, finding))),
        List.of(),
        List.of(),
        Instant.EPOCH,
        Instant.EPOCH);
  }
}
