package io.pgtrial.service.comparisons;

import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.service.results.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** A variant's valid trials, each with the baseline's from the same round and attempt. */
public final class Pairing {
  private record Slot(int attempt, int round) {}

  private record Pair(double baseline, double variant) {}

  private final Series baseline;
  private final Series variant;
  private final List<Pair> pairs = new ArrayList<>();

  private Pairing(Series baseline, Series variant) {
    this.baseline = baseline;
    this.variant = variant;
    Map<Slot, Trial> unpaired = new HashMap<>();
    baseline
        .valid()
        .forEach(trial -> unpaired.put(new Slot(trial.attempt(), trial.round()), trial));
    for (Trial trial : variant.valid()) {
      Trial partner = unpaired.remove(new Slot(trial.attempt(), trial.round()));
      if (partner != null) {
        pairs.add(new Pair(baseline.value(partner), variant.value(trial)));
      }
    }
  }

  /** Compares every other variant of one scenario on one host with the baseline. */
  public static List<Comparison> compare(
      List<Series> scenario, String baselineName, double margin) {
    Series baseline =
        scenario.stream()
            .filter(series -> series.variant().equals(baselineName))
            .findFirst()
            .orElseThrow();
    List<Pairing> pairings =
        scenario.stream()
            .filter(series -> !series.variant().equals(baselineName))
            .map(series -> new Pairing(baseline, series))
            .toList();
    int intervals = (int) pairings.stream().filter(Pairing::hasInterval).count();
    return pairings.stream().map(pairing -> pairing.comparison(intervals, margin)).toList();
  }

  private boolean hasInterval() {
    return pairs.size() >= Speedup.LEAST_PAIRS_FOR_AN_INTERVAL;
  }

  private Comparison comparison(int intervals, double margin) {
    Scenario scenario = variant.scenario();
    int direction = scenario.metric().higherIsBetter() ? 1 : -1;
    double[] logRatios =
        pairs.stream()
            .mapToDouble(pair -> direction * Math.log(pair.variant() / pair.baseline()))
            .toArray();
    Optional<Speedup> speedup =
        hasInterval() ? Optional.of(Speedup.of(logRatios, intervals)) : Optional.empty();
    Verdict verdict = speedup.map(each -> each.verdict(margin)).orElse(Verdict.INCONCLUSIVE);
    return new Comparison(
        scenario.workload(),
        scenario.name(),
        variant.host(),
        variant.variant(),
        baseline.variant(),
        scenario.metric(),
        pairs.size(),
        geometricMean(Pair::baseline),
        geometricMean(Pair::variant),
        pairs.isEmpty() ? null : Math.exp(StatUtils.mean(logRatios)),
        speedup.map(Speedup::low).orElse(null),
        speedup.map(Speedup::high).orElse(null),
        verdict,
        speedup
            .filter(_ -> verdict == Verdict.INCONCLUSIVE)
            .flatMap(each -> each.pairsNeeded(margin))
            .orElse(null),
        new Comparison.Excluded(
            count(TrialStatus.INVALID), count(TrialStatus.FAILED), count(TrialStatus.UNSUPPORTED)),
        baseline.failedTransactions() + variant.failedTransactions());
  }

  private @Nullable Double geometricMean(ToDoubleFunction<Pair> side) {
    return pairs.isEmpty()
        ? null
        : StatUtils.geometricMean(pairs.stream().mapToDouble(side).toArray());
  }

  private int count(TrialStatus status) {
    return baseline.count(status) + variant.count(status);
  }
}
