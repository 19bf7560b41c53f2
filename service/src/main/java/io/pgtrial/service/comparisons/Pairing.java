package io.pgtrial.service.comparisons;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Trial;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A variant's valid trials, each with the baseline's from the same round and attempt. */
record Pairing(TrialSet baseline, TrialSet variant, List<Pair> pairs) {
  record Pair(Trial baseline, Trial variant) {
    /** A count of 0 has no ratio, so in that case 1 is added to both sides. */
    double ratio(Metric metric) {
      double theirs = TrialSet.value(baseline, metric);
      double ours = TrialSet.value(variant, metric);
      return (theirs == 0 || ours == 0) && !metric.hasGeometricMean()
          ? (ours + 1) / (theirs + 1)
          : ours / theirs;
    }
  }

  private record Slot(int attempt, int round) {}

  static Pairing of(TrialSet baseline, TrialSet variant) {
    Map<Slot, Trial> unpaired = new HashMap<>();
    baseline
        .valid()
        .forEach(trial -> unpaired.put(new Slot(trial.attempt(), trial.round()), trial));
    List<Pair> pairs = new ArrayList<>();
    for (Trial trial : variant.valid()) {
      Trial partner = unpaired.remove(new Slot(trial.attempt(), trial.round()));
      if (partner != null) {
        pairs.add(new Pair(partner, trial));
      }
    }
    return new Pairing(baseline, variant, pairs);
  }

  /**
   * Estimates the mean log ratio, which is positive when the variant is better. The result is empty
   * if no pair has the metric.
   */
  Optional<Estimate> logRatio(Metric metric) {
    int direction = metric.higherIsBetter() ? 1 : -1;
    double[] logs =
        having(metric).mapToDouble(pair -> direction * Math.log(pair.ratio(metric))).toArray();
    return logs.length == 0 ? Optional.empty() : Optional.of(Estimate.of(logs));
  }

  /** The pairs that have a ratio of this metric. */
  Stream<Pair> having(Metric metric) {
    return pairs.stream().filter(pair -> Double.isFinite(Math.log(pair.ratio(metric))));
  }

  List<Trial> baselineTrials() {
    return pairs.stream().map(Pair::baseline).toList();
  }

  List<Trial> variantTrials() {
    return pairs.stream().map(Pair::variant).toList();
  }
}
