package io.pgtrial.service.comparisons;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.LostTrials;
import io.pgtrial.api.run.Ratio;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.api.run.Why;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A variant beside its baseline: the trials that count on each side, and what they show. */
record Contrast(
    Side baseline,
    Side variant,
    boolean paired,
    Optional<Speedup> speedup,
    Optional<String> whyNotCompared) {
  Contrast(Side baseline, Side variant, boolean paired, Optional<Speedup> speedup) {
    this(baseline, variant, paired, speedup, Optional.empty());
  }

  record Side(TrialSet set, List<Trial> counted) {
    @Nullable Double value() {
      return counted.isEmpty() ? null : set.geometricMean(counted);
    }
  }

  /**
   * Contrasts every other variant of one scenario with the baseline, paired by round. The error is
   * split among them (Bonferroni's correction).
   */
  static List<Contrast> paired(List<TrialSet> scenario, TrialSet baseline, double error) {
    List<Pairing> pairings =
        scenario.stream()
            .filter(set -> !set.variant().equals(baseline.variant()))
            .map(set -> Pairing.of(baseline, set))
            .toList();
    // A variant that cannot run has no interval, and takes no share.
    long intervals =
        pairings.stream()
            .filter(each -> each.pairs().size() >= Estimate.LEAST_FOR_AN_INTERVAL)
            .count();
    return pairings.stream()
        .map(
            each ->
                new Contrast(
                    new Side(baseline, each.baselineTrials()),
                    new Side(each.variant(), each.variantTrials()),
                    true,
                    each.logRatio(baseline.metric())
                        .map(ratio -> new Speedup(ratio, error / (double) Math.max(1, intervals)))))
        .toList();
  }

  /**
   * Contrasts two sets from different runs, by Welch's interval on the logs. Each must have a valid
   * trial.
   */
  static Contrast unpaired(TrialSet baseline, TrialSet variant, double error) {
    Estimate gain = logs(variant).minus(logs(baseline));
    return new Contrast(
        new Side(baseline, baseline.valid()),
        new Side(variant, variant.valid()),
        false,
        Optional.of(
            new Speedup(baseline.metric().higherIsBetter() ? gain : gain.negated(), error)));
  }

  Contrast withoutSpeedup(String why) {
    return new Contrast(baseline, variant, paired, Optional.empty(), Optional.of(why));
  }

  /** Gives the verdict. If a side lost trials, those that remain can show only that it is worse. */
  Verdict verdict(double margin) {
    Verdict ofKept = verdictOnKeptTrials(margin);
    LostTrials lost = lostTrials();
    return (lost.variant() > 0 && ofKept != Verdict.WORSE)
            || (lost.baseline() > 0 && ofKept != Verdict.BETTER)
        ? Verdict.INCONCLUSIVE
        : ofKept;
  }

  Verdict verdictOnKeptTrials(double margin) {
    return speedup.map(each -> each.verdict(margin)).orElse(Verdict.INCONCLUSIVE);
  }

  /**
   * Whether the verdict is inconclusive only for lack of evidence, so that more rounds could settle
   * it.
   */
  boolean isOpen(double margin) {
    return paired
        && speedup.isPresent()
        && !lostTrials().any()
        && verdict(margin) == Verdict.INCONCLUSIVE;
  }

  Optional<Integer> roundsNeeded(double margin) {
    return speedup
        .filter(_ -> isOpen(margin))
        .flatMap(each -> each.pairsNeeded(margin))
        .map(needed -> variant.set().roundsToGet(needed, variant.counted().size()));
  }

  Comparison comparison(
      double margin, Why why, Optional<String> toSettle, Optional<StatementEvidence> answers) {
    TrialSet set = variant.set();

    return new Comparison(
        set.variantKey(),
        baseline.set().variant(),
        paired,
        ratio(set.metric()),
        verdict(margin),
        new Comparison.Doubts(
            roundsNeeded(margin).orElse(null),
            toSettle.filter(_ -> isOpen(margin)).orElse(null),
            speedup
                .filter(_ -> paired)
                .flatMap(
                    each ->
                        PositionCheck.drift(baseline.counted(), variant.counted(), each.error()))
                .orElse(null),
            whyNotCompared.orElse(null)),
        new Comparison.Losses(
            new Comparison.Excluded(
                count(TrialStatus.INVALID),
                count(TrialStatus.FAILED),
                count(TrialStatus.UNSUPPORTED)),
            baseline.set().failedTransactions() + set.failedTransactions(),
            lostTrials()),
        why,
        new Comparison.Answers(
            answers.flatMap(StatementEvidence::answer).orElse(null),
            answers.flatMap(StatementEvidence::difference).orElse(null),
            answers.map(StatementEvidence::differingRows).orElse(null)),
        new Comparison.Hardware(set.emulated(), baseline.set().emulated()));
  }

  private LostTrials lostTrials() {
    return new LostTrials(baseline.set().lost().size(), variant.set().lost().size());
  }

  private int count(TrialStatus status) {
    return baseline.set().count(status) + variant.set().count(status);
  }

  private static Estimate logs(TrialSet set) {
    return Estimate.of(
        set.valid().stream().mapToDouble(trial -> Math.log(set.value(trial))).toArray());
  }

  Ratio ratio(Metric metric) {
    return new Ratio(
        metric,
        paired ? variant.counted().size() : 0,
        baseline.value(),
        variant.value(),
        speedup.map(Speedup::value).orElse(null),
        speedup.map(Speedup::low).orElse(null),
        speedup.map(Speedup::high).orElse(null));
  }
}
