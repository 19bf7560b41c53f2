package io.pgtrial.service.comparisons;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.LostTrials;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Trial;
import io.pgtrial.plan.Gate;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * Judges one gate on one host. The arithmetic is on a scale on which more is worse.
 *
 * @param passError the chance that a gate just beyond its limit passes. Gates do not share it,
 *     since all must pass
 * @param failError this gate's share of the chance that any fails falsely, for a two-sided interval
 */
record GateJudge(
    Gate gate, TrialSet baseline, TrialSet variant, double passError, double failError) {

  /** No gate passes on the trials that survived when others were lost. */
  Outcome outcome() {
    Outcome ofKept = outcomeOnKeptTrials();
    return ofKept == Outcome.PASSED && lostTrials().any() ? Outcome.INCONCLUSIVE : ofKept;
  }

  Outcome outcomeOnKeptTrials() {
    return badness().map(this::outcome).orElse(Outcome.ERROR);
  }

  GateResult result() {
    return result(null);
  }

  GateResult result(@Nullable String detail) {
    Optional<Estimate> badness = badness();
    List<Pairing.Pair> pairs =
        isRegression() ? Pairing.of(baseline, variant).having(gate.metric()).toList() : List.of();
    return new GateResult(
        variant.variantKey(),
        new GateResult.Rule(
            isRegression() ? baseline.variant() : null,
            gate.metric(),
            gate.kind(),
            gate.limit(),
            gate.statement()),
        badness.map(Estimate::count).orElse(0),
        new GateResult.Estimates(
            badness.map(each -> fromScale(each.mean())).orElse(null),
            bound(badness, each -> each.high(passError)),
            bound(badness.filter(each -> !exceedsZero(each)), each -> each.low(failError / 2)),
            mean(pairs, Pairing.Pair::baseline),
            mean(pairs, Pairing.Pair::variant),
            badness
                .filter(each -> outcome(each) == Outcome.INCONCLUSIVE && !lostTrials().any())
                .flatMap(
                    each ->
                        each.countNeeded(more -> outcome(more) != Outcome.INCONCLUSIVE)
                            .map(needed -> variant.roundsToGet(needed, each.count())))
                .orElse(null)),
        outcome(),
        new GateResult.Grounds(lostTrials(), detail, null, null),
        variant.emulated());
  }

  private @Nullable Double bound(Optional<Estimate> badness, ToDoubleFunction<Estimate> side) {
    return badness
        .filter(Estimate::hasInterval)
        .map(each -> fromScale(side.applyAsDouble(each)))
        .filter(Double::isFinite)
        .orElse(null);
  }

  /** Times and tps have a geometric mean. Counts can be 0, so they have an arithmetic one. */
  private @Nullable Double mean(List<Pairing.Pair> pairs, Function<Pairing.Pair, Trial> side) {
    double[] values =
        pairs.stream()
            .map(side)
            .mapToDouble(trial -> TrialSet.value(trial, gate.metric()))
            .toArray();
    if (values.length == 0) {
      return null;
    }
    return gate.metric().hasGeometricMean()
        ? StatUtils.geometricMean(values)
        : StatUtils.mean(values);
  }

  private Outcome outcome(Estimate badness) {
    if (exceedsZero(badness)) {
      return Outcome.FAILED;
    }
    if (!badness.allowsVerdict()) {
      return Outcome.INCONCLUSIVE;
    }
    double limit = toScale(gate.limit());
    if (badness.high(passError) <= limit) {
      return Outcome.PASSED;
    }
    // Among many statements, some estimate will pass the limit by chance. So a statement fails only
    // if its whole interval is past the limit.
    boolean shownWorse =
        badness.low(failError / 2) > (isRegression() && gate.statement() == null ? 0 : limit);
    return badness.mean() > limit && shownWorse ? Outcome.FAILED : Outcome.INCONCLUSIVE;
  }

  /** No metric is negative, so a single value above 0 proves that its mean is too. */
  private boolean exceedsZero(Estimate badness) {
    return gate.kind() == GateKind.MAX && gate.limit() == 0 && fromScale(badness.mean()) > 0;
  }

  /** A valid trial that lacks the gate's metric is lost to the gate. */
  private LostTrials lostTrials() {
    long lacking =
        variant.valid().stream().filter(trial -> !Double.isFinite(scaled(trial))).count();
    return isRegression()
        ? new LostTrials(baseline.lost().size(), variant.lost().size())
        : new LostTrials(0, variant.lost().size() + (int) lacking);
  }

  private Optional<Estimate> badness() {
    if (isRegression()) {
      return Pairing.of(baseline, variant).logRatio(gate.metric()).map(Estimate::negated);
    }
    double[] values =
        Stream.concat(
                variant.valid().stream(),
                gate.metric().is(Metric.Trait.OF_FAILURES)
                    ? variant.lost().stream()
                    : Stream.empty())
            .mapToDouble(this::scaled)
            .filter(Double::isFinite)
            .toArray();
    return values.length == 0 ? Optional.empty() : Optional.of(Estimate.of(values));
  }

  private double scaled(Trial trial) {
    return toScale(TrialSet.value(trial, gate.metric()));
  }

  /**
   * Times and tps are judged by their logs, as in verdicts. Counts can be 0, so they are judged as
   * they are.
   */
  private double toScale(double value) {
    if (isRegression()) {
      return gate.metric().higherIsBetter() ? -Math.log1p(-value) : Math.log1p(value);
    }
    return direction() * (gate.metric().hasGeometricMean() ? Math.log(value) : value);
  }

  private double fromScale(double badness) {
    if (isRegression()) {
      return gate.metric().higherIsBetter() ? -Math.expm1(-badness) : Math.expm1(badness);
    }
    return gate.metric().hasGeometricMean()
        ? Math.exp(direction() * badness)
        : direction() * badness;
  }

  private int direction() {
    return gate.kind() == GateKind.MIN ? -1 : 1;
  }

  private boolean isRegression() {
    return gate.kind() == GateKind.MAX_REGRESSION;
  }
}
