package io.pgtrial.service.comparisons;

import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.LostTrials;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.plan.Against;
import io.pgtrial.plan.Gate;
import io.pgtrial.report.Figures;
import io.pgtrial.service.history.Reference;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * Judges a result against the earlier points of its series, by the rules of a paired gate but with
 * a prediction interval on their logs. Nothing is paired, so whatever drifts between runs counts as
 * noise or as a change.
 *
 * @param failError this gate's share of the chance that any of the run's gates fails falsely
 */
record HistoryGate(Gate gate, TrialSet set, Reference reference, double failError) {
  GateResult result() {
    if (set.valid().isEmpty()) {
      return result(Outcome.ERROR, null, null);
    }
    if (reference.degreesOfFreedom() < Against.FEWEST_POINTS - 1) {
      return result(
          Outcome.INCONCLUSIVE,
          null,
          "unpaired; its series has %s, and needs %s"
              .formatted(
                  Figures.count(reference.size(), "earlier point"),
                  Against.FEWEST_POINTS - 1 + Math.max(1, reference.levels().size())));
    }
    Estimate loss = gate.metric().higherIsBetter() ? gain().negated() : gain();
    return result(outcome(loss), loss, detail());
  }

  /** How far the result lies from the latest level, with the variance pooled over all levels. */
  private Estimate gain() {
    double[] latest = logs(reference.levels().getFirst());
    double squares =
        reference.levels().stream()
            .mapToDouble(level -> StatUtils.populationVariance(logs(level)) * level.size())
            .sum();
    return new Estimate(
        Math.log(value()) - StatUtils.mean(latest),
        Math.sqrt(squares / reference.degreesOfFreedom() * (1 + 1.0 / latest.length)),
        reference.degreesOfFreedom(),
        reference.size());
  }

  private String detail() {
    return "unpaired, against "
        + Figures.count(reference.levels().getFirst().size(), "earlier run")
        + (reference.levels().size() > 1 ? " at the accepted level" : "")
        + (reference.changes().isEmpty()
            ? ""
            : "; changed since: " + String.join(", ", reference.changes()));
  }

  private static double[] logs(List<Double> values) {
    return values.stream().mapToDouble(Math::log).toArray();
  }

  private Outcome outcome(Estimate loss) {
    if (share(loss.high(Speedup.ERROR)) <= gate.limit()) {
      return set.lost().isEmpty() ? Outcome.PASSED : Outcome.INCONCLUSIVE;
    }
    return share(loss.mean()) > gate.limit() && loss.low(failError / 2) > 0
        ? Outcome.FAILED
        : Outcome.INCONCLUSIVE;
  }

  private GateResult result(Outcome outcome, @Nullable Estimate loss, @Nullable String detail) {
    Optional<Estimate> known = Optional.ofNullable(loss);
    return new GateResult(
        set.variantKey(),
        new GateResult.Rule(null, gate.metric(), gate.kind(), gate.limit(), null),
        reference.size(),
        new GateResult.Estimates(
            known.map(each -> share(each.mean())).orElse(null),
            known.map(each -> share(each.high(Speedup.ERROR))).orElse(null),
            known.map(each -> share(each.low(failError / 2))).orElse(null),
            known
                .map(_ -> Math.exp(StatUtils.mean(logs(reference.levels().getFirst()))))
                .orElse(null),
            known.map(_ -> value()).orElse(null),
            null),
        outcome,
        new GateResult.Grounds(new LostTrials(0, set.lost().size()), detail, null, null),
        set.emulated());
  }

  private double value() {
    return set.geometricMean(set.valid());
  }

  /** Converts a loss from the log scale to the share that {@code max_regression} limits. */
  private double share(double loss) {
    return gate.metric().higherIsBetter() ? -Math.expm1(-loss) : Math.expm1(loss);
  }
}
