package io.pgtrial.service.comparisons;

import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.plan.Gate;
import io.pgtrial.service.history.Reference;
import io.pgtrial.service.results.TrialSet;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Judges one gate on one host, by the one rule that all kinds share.
 *
 * @param baseline the variant that the gate compares with, if there is one
 * @param passError the chance that a gate just beyond its limit passes. Gates do not share it,
 *     since all must pass
 * @param failError this gate's share of the chance that any fails falsely, for a two-sided interval
 */
record GateJudge(
    Gate gate,
    @Nullable String baseline,
    TrialSet variant,
    Gauge gauge,
    double passError,
    double failError) {
  GateJudge(Gate gate, TrialSet baseline, TrialSet variant, double passError, double failError) {
    this(
        gate,
        gate.kind().limit() == GateKind.Limit.VALUE ? null : baseline.variant(),
        variant,
        Gauge.of(gate, baseline, variant),
        passError,
        failError);
  }

  /** Judges a result against its series. With too few earlier points, the gate is inconclusive. */
  static GateResult againstHistory(Gate gate, TrialSet set, Reference reference, double failError) {
    GateJudge judge =
        new GateJudge(
            gate,
            null,
            set,
            Gauge.againstHistory(gate.metric(), set, reference),
            Speedup.ERROR,
            failError);
    return set.valid().isEmpty()
        ? judge.result()
        : judge.result(
            reference.size(),
            reference.isEnough() ? judge.outcome() : Outcome.INCONCLUSIVE,
            null,
            reference.describe());
  }

  /** No gate passes on the trials that survived when others were lost. */
  Outcome outcome() {
    Outcome ofKept = outcomeOnKeptTrials();
    return ofKept == Outcome.PASSED && gauge.lost().any() ? Outcome.INCONCLUSIVE : ofKept;
  }

  Outcome outcomeOnKeptTrials() {
    return gauge.badness().map(this::outcome).orElse(Outcome.ERROR);
  }

  GateResult result() {
    return result(null);
  }

  GateResult result(@Nullable String detail) {
    Optional<Integer> roundsNeeded =
        gauge
            .badness()
            .filter(each -> outcome(each) == Outcome.INCONCLUSIVE && !gauge.lost().any())
            .flatMap(
                each ->
                    each.countNeeded(more -> outcome(more) != Outcome.INCONCLUSIVE)
                        .map(needed -> variant.roundsToGet(needed, each.count())));
    return result(
        gauge.badness().map(Estimate::count).orElse(0),
        outcome(),
        roundsNeeded.orElse(null),
        detail);
  }

  private GateResult result(
      int observations, Outcome outcome, @Nullable Integer roundsNeeded, @Nullable String detail) {
    Optional<Estimate> badness = gauge.badness();
    GateResult.Estimates estimates =
        new GateResult.Estimates(
            badness.map(each -> fromScale(each.mean())).orElse(null),
            bound(badness, each -> each.high(passError)),
            bound(badness.filter(each -> !exceedsZero(each)), each -> each.low(failError / 2)),
            gauge.baselineValue(),
            gauge.variantValue(),
            roundsNeeded);
    return new GateResult(
        variant.variantKey(),
        gate.rule(baseline),
        observations,
        estimates,
        outcome,
        new GateResult.Grounds(gauge.lost(), detail, null, null),
        variant.emulated());
  }

  private Outcome outcome(Estimate badness) {
    if (exceedsZero(badness)) {
      return Outcome.FAILED;
    }
    if (!badness.allowsVerdict()) {
      return Outcome.INCONCLUSIVE;
    }
    double limit = gauge.scale().to().applyAsDouble(gate.limit());
    if (badness.high(passError) <= limit) {
      return Outcome.PASSED;
    }
    return badness.mean() > limit && badness.low(failError / 2) > gauge.failsAbove()
        ? Outcome.FAILED
        : Outcome.INCONCLUSIVE;
  }

  /** No metric is negative, so a single value above 0 proves that its mean is too. */
  private boolean exceedsZero(Estimate badness) {
    return gate.kind() == GateKind.MAX && gate.limit() == 0 && fromScale(badness.mean()) > 0;
  }

  private @Nullable Double bound(Optional<Estimate> badness, ToDoubleFunction<Estimate> side) {
    return badness
        .filter(Estimate::hasInterval)
        .map(each -> fromScale(side.applyAsDouble(each)))
        .filter(Double::isFinite)
        .orElse(null);
  }

  private double fromScale(double badness) {
    return gauge.scale().from().applyAsDouble(badness);
  }
}
