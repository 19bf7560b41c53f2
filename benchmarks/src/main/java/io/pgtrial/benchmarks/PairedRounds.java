package io.pgtrial.benchmarks;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Groups;
import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Slicing;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.hipparchus.stat.descriptive.StreamingStatistics;

/**
 * The rounds of one workload on two variants, pooled over several runs.
 *
 * @param logRatios for each round, the log of the changed variant's tps over the baseline's
 * @param seconds for each round, from the start of its first trial to the end of its last
 * @param paces the lengths of the slices, or why the trials were whole
 */
record PairedRounds(
    StreamingStatistics logRatios, StreamingStatistics seconds, SortedSet<String> paces) {
  static final String BASELINE = "baseline";
  static final String CHANGED = "changed";

  static PairedRounds none() {
    return new PairedRounds(new StreamingStatistics(), new StreamingStatistics(), new TreeSet<>());
  }

  /** Groups valid trials by their round, and leaves out the rounds that lost one. */
  static List<List<Trial>> validRounds(Stream<Trial> trials, int variants) {
    Stream<Trial> valid = trials.filter(trial -> trial.status() == TrialStatus.VALID);
    return valid.collect(Groups.by(Trial::round)).values().stream()
        .filter(round -> round.size() == variants)
        .toList();
  }

  /** Takes in the workload's rounds that have two valid trials. */
  void add(Report report, String workload) {
    validRounds(report.trials().stream().filter(trial -> trial.workload().equals(workload)), 2)
        .forEach(this::add);
  }

  /**
   * Returns a figure proportional to the wall time needed to reach an interval of a given width.
   */
  double cost() {
    return logRatios.getVariance() * seconds.getMean();
  }

  private void add(List<Trial> round) {
    logRatios.accept(Math.log(tps(round, CHANGED) / tps(round, BASELINE)));
    Instant start = Collections.min(round.stream().map(Trial::startedAt).toList());
    Instant end =
        Collections.max(round.stream().map(trial -> requireNonNull(trial.endedAt())).toList());
    seconds.accept((double) Duration.between(start, end).toMillis() / 1000);
    Evidence evidence = round.getFirst().evidence();
    Slicing slicing = evidence.turns().slicing();
    paces.add(
        slicing == null
            ? "whole, since " + evidence.turns().whyWhole()
            : Math.round(requireNonNull(slicing.sliceMs())) + " ms");
  }

  private static double tps(List<Trial> round, String variant) {
    return round.stream()
        .filter(trial -> trial.variant().equals(variant))
        .findFirst()
        .flatMap(trial -> trial.metrics().get(Metric.TPS))
        .orElseThrow();
  }
}
