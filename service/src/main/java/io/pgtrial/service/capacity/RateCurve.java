package io.pgtrial.service.capacity;

import static java.util.Collections.nCopies;
import static java.util.Comparator.comparing;
import static java.util.Comparator.reverseOrder;
import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.groupingBy;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.Words;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.Slo;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.report.Figures;
import io.pgtrial.service.notes.Notes;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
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
  Capacity capacity(VariantKey key, Function<Evidence, String> instanceClass) {
    List<Double> byRound = byRound();
    // The highest rate that more than half of the rounds reached.
    double reachedByMost = byRound.get((byRound.size() - 1) / 2);
    List<Capacity.Rate> rates =
        sets.stream()
            .sorted(comparing(RateCurve::rate))
            .map(each -> outcome(each, reachedByMost))
            .toList();
    Optional<Double> highest =
        rates.reversed().stream()
            .filter(Capacity.Rate::qualified)
            .map(Capacity.Rate::rate)
            .findFirst();
    Optional<String> doubt = highest.isPresent() ? Optional.empty() : whyNotEstablished();

    Evidence evidence =
        sets.stream().flatMap(RateCurve::judged).findFirst().orElseThrow().evidence();
    return new Capacity(
        key,
        instanceClass.apply(evidence)
            + (evidence.hardware().emulated() == null ? "" : "+" + evidence.hardware().emulated()),
        evidence.data().dataset(),
        slo,
        highest.orElse(null),
        rates.getLast().qualified(),
        doubt.isPresent() ? 0 : byRound.getFirst(),
        doubt.isPresent() ? 0 : byRound.getLast(),
        byRound.size(),
        searched,
        rates,
        evidence.hardware().emulated(),
        doubt.orElse(null),
        warnings());
  }

  private Capacity.Rate outcome(TrialSet set, double reachedByMost) {
    boolean qualified =
        rate(set) <= reachedByMost
            && passes(set)
            && set.lost().isEmpty()
            && transactions(set) >= leastTransactions();
    return new Capacity.Rate(rate(set), set.scenario(), set.valid().size(), merged(set), qualified);
  }

  /**
   * The trials that say something about their rate: valid ones, and those in which too much failed.
   */
  static Stream<Trial> judged(TrialSet set) {
    return set.trials().stream().filter(RateCurve::isJudged);
  }

  private static boolean isJudged(Trial trial) {
    return trial.status() == TrialStatus.VALID
        || (trial.status() == TrialStatus.INVALID
            && trial.evidence().flags().contains(Evidence.TOO_MANY_FAILURES));
  }

  /** Tells a lack of evidence from an slo that no rate meets, when no rate has qualified. */
  private Optional<String> whyNotEstablished() {
    Optional<TrialSet> best = sets.stream().filter(this::passes).max(comparing(RateCurve::rate));
    if (best.isPresent() && transactions(best.get()) < leastTransactions()) {
      return Optional.of(
          "the highest rate that passed had only %s, and the slo needs %s to be judged. Use longer trials or more rounds."
              .formatted(
                  Figures.count(transactions(best.get()), "transaction"),
                  Figures.number((double) leastTransactions())));
    }
    if (lost() > 0) {
      return Optional.of("trials failed or were invalid, and the others show no rate that holds.");
    }
    String held = searched ? "no rate held twice" : "no rate held";
    return best.map(_ -> held + " in most of the rounds. Use longer trials or a quieter host.");
  }

  /** Trials at rates that are too high are expected to fall behind, and give no warning. */
  private List<String> warnings() {
    List<Trial> keptUp =
        sets.stream()
            .flatMap(each -> each.valid().stream())
            .filter(trial -> Capacity.achieved(trial.status(), trial.evidence()))
            .toList();
    List<String> warnings = new ArrayList<>(Notes.onConditions(keptUp));
    if (lost() > 0) {
      warnings.add(
          "%s failed or could not be judged, so the true capacity may be higher."
              .formatted(Figures.count(lost(), "trial")));
    }
    return warnings;
  }

  /** Counts the lost trials that say nothing about their rate. */
  private long lost() {
    return sets.stream()
        .flatMap(each -> each.lost().stream())
        .filter(not(RateCurve::isJudged))
        .count();
  }

  /** Whether a rate was achieved in every trial, and was within the slo over them all. */
  private boolean passes(TrialSet set) {
    return slo.isMetBy(merged(set))
        && judged(set).allMatch(trial -> Capacity.achieved(trial.status(), trial.evidence()));
  }

  private Metrics merged(TrialSet set) {
    return Optional.ofNullable(results.get(set.variantKey()))
        .map(Result::metrics)
        .orElse(Metrics.NONE);
  }

  private static long transactions(TrialSet set) {
    return set.valid().stream()
        .mapToLong(trial -> trial.metrics().count(Metric.TRANSACTIONS))
        .sum();
  }

  /** Counts the transactions that put ten beyond the slo's highest percentile. */
  private long leastTransactions() {
    return slo.limits().keySet().stream()
        .mapToDouble(name -> Words.parse(Metric.class, name).orElseThrow().percentile())
        .mapToLong(percentile -> percentile == 100 ? 20 : Math.round(1000 / (100 - percentile)))
        .max()
        .orElse(0);
  }

  /**
   * Returns each round's highest rate that held, or 0, in ascending order. A search tries so many
   * rates that one pass may be luck, so there two trials must have held that rate or a higher one.
   */
  private List<Double> byRound() {
    Map<Integer, List<Double>> passesByRound = new HashMap<>();
    for (TrialSet each : sets) {
      for (List<Trial> round : judged(each).collect(groupingBy(Trial::round)).values()) {
        List<Double> passes =
            passesByRound.computeIfAbsent(round.getFirst().round(), _ -> new ArrayList<>());
        if (round.stream().allMatch(this::held)) {
          passes.addAll(nCopies(round.size(), rate(each)));
        }
      }
    }
    return passesByRound.values().stream()
        .map(passes -> passes.stream().sorted(reverseOrder()).skip(searched ? 1 : 0))
        .map(highest -> highest.findFirst().orElse(0.0))
        .sorted()
        .toList();
  }

  private boolean held(Trial trial) {
    return Capacity.achieved(trial.status(), trial.evidence()) && slo.isMetBy(trial.metrics());
  }

  private static double rate(TrialSet set) {
    return requireNonNull(set.trials().getFirst().rate());
  }
}
