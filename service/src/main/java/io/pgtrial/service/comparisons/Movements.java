package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Wait;
import io.pgtrial.api.run.Why;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;

/** Finds the counters and waits that are shown to differ between paired trials. */
final class Movements {
  /** The counters to examine, each with the least value in a trial that is worth reporting. */
  private static final Map<Metric, Double> COUNTERS =
      new EnumMap<>(
          Map.of(
              Metric.READ_BYTES, 1e6,
              Metric.WRITE_BYTES, 1e6,
              Metric.BUFFER_HITS, 1000.0,
              Metric.WAL_BYTES, 1e5,
              Metric.TUPLES_SCANNED, 1000.0,
              Metric.TEMP_BYTES, 1e6,
              Metric.SERVER_CPU_MS, 10.0,
              Metric.IO_WORKER_CPU_MS, 10.0,
              Metric.DEVICE_READ_BYTES, 1e6,
              Metric.DEVICE_WRITE_BYTES, 1e6));

  private static final double LEAST_CHANGE = 0.1;

  /** A wait is worth reporting only if it takes this share of the trial's measured time. */
  private static final double LEAST_WAIT_SHARE = 0.1;

  /** A trial's total is NaN where it was not measured. */
  private record Candidate(
      String name, ToDoubleFunction<Trial> total, ToDoubleFunction<Trial> least) {
    boolean mattersIn(List<Trial> trials) {
      return trials.stream()
              .mapToDouble(trial -> total.applyAsDouble(trial) - least.applyAsDouble(trial))
              .sum()
          >= 0;
    }

    double[] forEachTransaction(List<Trial> trials) {
      return trials.stream()
          .mapToDouble(trial -> Movements.forEachTransaction(trial, total.applyAsDouble(trial)))
          .toArray();
    }
  }

  private Movements() {}

  /**
   * Finds what moved, the largest ratio first. The two lists must be in the order of their pairs.
   * All candidates share one 5% error.
   */
  static List<Why.Movement> between(List<Trial> baseline, List<Trial> variant) {
    List<Candidate> candidates =
        candidates(baseline, variant)
            .filter(each -> each.mattersIn(baseline) || each.mattersIn(variant))
            .toList();
    double tail = Speedup.ERROR / 2 / candidates.size();
    List<Why.Movement> moved = new ArrayList<>();
    for (Candidate candidate : candidates) {
      double[] theirs = candidate.forEachTransaction(baseline);
      double[] ours = candidate.forEachTransaction(variant);
      Estimate change =
          Estimate.of(
              IntStream.range(0, ours.length)
                  .mapToDouble(pair -> ours[pair] - theirs[pair])
                  .toArray());
      // A NaN fails each of these comparisons.
      if (change.allowsVerdict()
          && Math.abs(change.mean()) > LEAST_CHANGE * StatUtils.mean(theirs)
          && (change.low(tail) > 0 || change.high(tail) < 0)) {
        moved.add(new Why.Movement(candidate.name(), StatUtils.mean(theirs), StatUtils.mean(ours)));
      }
    }
    moved.sort(
        comparing(
            each ->
                Math.min(each.baseline(), each.variant())
                    / Math.max(each.baseline(), each.variant())));
    return moved;
  }

  /**
   * Divides a total by the trial's transactions, so that a faster variant is not said to read more
   * merely because it got more done.
   */
  static double forEachTransaction(Trial trial, double total) {
    return total / TrialSet.value(trial, Metric.TRANSACTIONS);
  }

  private static Stream<Candidate> candidates(List<Trial> baseline, List<Trial> variant) {
    Stream<Candidate> counters =
        COUNTERS.entrySet().stream()
            .map(
                each ->
                    new Candidate(
                        each.getKey().toString(),
                        trial -> TrialSet.value(trial, each.getKey()),
                        _ -> each.getValue()));
    Stream<Candidate> waits =
        Stream.concat(baseline.stream(), variant.stream())
            .flatMap(trial -> trial.waits().stream())
            .filter(wait -> !wait.eventType().equals(Wait.CPU))
            .map(Movements::name)
            .distinct()
            .sorted()
            .map(
                name ->
                    new Candidate(
                        name,
                        trial -> waitMillis(trial, name),
                        trial -> LEAST_WAIT_SHARE * TrialSet.value(trial, Metric.ELAPSED_MS)));
    return Stream.concat(counters, waits);
  }

  /** A trial that no poll saw says nothing of its waits. */
  private static double waitMillis(Trial trial, String name) {
    return trial.waits().isEmpty()
        ? Double.NaN
        : trial.waits().stream()
            .filter(wait -> name(wait).equals(name))
            .mapToDouble(Wait::waitMs)
            .sum();
  }

  private static String name(Wait wait) {
    return Why.Movement.WAIT
        + (wait.executesWorkload() ? "backend" : wait.backendType())
        + ":"
        + wait.eventType()
        + ":"
        + wait.event();
  }
}
