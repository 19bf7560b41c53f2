package io.pgtrial.service.capacity;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.pgtrial.api.Metrics;
import io.pgtrial.api.plan.Slo;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.service.results.TrialSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One variant on one host, at each rate that it was tried at.
 *
 * @param sets one for each rate
 * @param results the merged figures of those that have a valid trial
 */
record RateCurve(Slo slo, boolean searched, List<TrialSet> sets, Map<VariantKey, Result> results) {
  /** Works out the capacity. The function names the instance class from a trial's evidence. */
  Capacity capacity(String scenario, Function<Evidence, String> instanceClass) {
    List<Double> byRound = byRound();
    // The highest rate that more than half of the rounds reached.
    double reachedByMost = byRound.get((byRound.size() - 1) / 2);
    List<Capacity.Rate> rates =
        sets.stream()
            .sorted(comparing(RateCurve::rate))
            .map(
                each -> {
                  Metrics merged =
                      Optional.ofNullable(results.get(each.variantKey()))
                          .map(Result::metrics)
                          .orElse(Metrics.NONE);
                  boolean qualified =
                      rate(each) <= reachedByMost
                          && slo.isMetBy(merged)
                          && each.lost().isEmpty()
                          && judged(each)
                              .allMatch(
                                  trial -> Capacity.achieved(trial.status(), trial.evidence()));
                  return new Capacity.Rate(
                      rate(each), each.scenario(), each.valid().size(), merged, qualified);
                })
            .toList();
    TrialSet first = sets.getFirst();
    Evidence evidence =
        sets.stream().flatMap(RateCurve::judged).findFirst().orElseThrow().evidence();
    return new Capacity(
        first.workload(),
        scenario,
        first.host(),
        first.variant(),
        instanceClass.apply(evidence)
            + (evidence.emulated() == null ? "" : "+" + evidence.emulated()),
        evidence.dataset(),
        slo,
        rates.reversed().stream()
            .filter(Capacity.Rate::qualified)
            .map(Capacity.Rate::rate)
            .findFirst()
            .orElse(null),
        rates.getLast().qualified(),
        byRound.getFirst(),
        byRound.getLast(),
        byRound.size(),
        searched,
        rates,
        evidence.emulated());
  }

  /**
   * The trials that say something about their rate: valid ones, and those in which too much failed.
   */
  static Stream<Trial> judged(TrialSet set) {
    return set.trials().stream()
        .filter(
            trial ->
                trial.status() == TrialStatus.VALID
                    || (trial.status() == TrialStatus.INVALID
                        && trial.evidence().flags().contains(Evidence.TOO_MANY_FAILURES)));
  }

  /**
   * Returns each round's highest rate at which all of its trials held, or 0, in ascending order.
   */
  private List<Double> byRound() {
    Map<Integer, Double> highest = new HashMap<>();
    for (TrialSet each : sets) {
      judged(each)
          .collect(groupingBy(Trial::round))
          .forEach(
              (round, trials) -> {
                boolean held =
                    trials.stream()
                        .allMatch(
                            trial ->
                                Capacity.achieved(trial.status(), trial.evidence())
                                    && slo.isMetBy(trial.metrics()));
                highest.merge(round, held ? rate(each) : 0, Math::max);
              });
    }
    return highest.values().stream().sorted().toList();
  }

  private static double rate(TrialSet set) {
    return requireNonNull(set.trials().getFirst().rate());
  }
}
