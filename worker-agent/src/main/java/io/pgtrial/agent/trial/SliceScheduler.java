package io.pgtrial.agent.trial;

import static java.util.Comparator.comparing;

import io.pgtrial.api.agent.TrialEnd;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.random.RandomGenerator;

/**
 * Orders the phases of trials that are open together. A whole trial is open alone, and has one
 * slice.
 */
final class SliceScheduler {
  private SliceScheduler() {}

  /**
   * Returns how the trials ended, in their order. An interrupt leaves none of their servers
   * running.
   */
  static List<TrialEnd> take(List<ReportedTrial> trials, long seed) throws InterruptedException {
    return take(trials, seed, Integer.MAX_VALUE);
  }

  /** Closes the trials after this many slices each, even if they have more to measure. */
  static List<TrialEnd> take(List<ReportedTrial> trials, long seed, int mostTurns)
      throws InterruptedException {
    return take(trials, () -> measureInTurns(trials, new SplittableRandom(seed), mostTurns));
  }

  /**
   * Measures the trials execution by execution. The baseline's is the one that others pair with.
   */
  static void takeInStep(List<ReportedTrial> trials, String baseline, DoubleConsumer progress)
      throws InterruptedException {
    List<ReportedTrial> baselineFirst =
        trials.stream()
            .sorted(comparing(trial -> !trial.variant().name().equals(baseline)))
            .toList();
    take(trials, () -> ReportedTrial.measureInStep(baselineFirst, progress));
  }

  private interface Measuring {
    void run() throws InterruptedException;
  }

  private static List<TrialEnd> take(List<ReportedTrial> trials, Measuring measuring)
      throws InterruptedException {
    try {
      for (ReportedTrial trial : trials) {
        trial.open();
      }
      measuring.run();
      List<TrialEnd> ends = new ArrayList<>();
      for (ReportedTrial trial : trials) {
        ends.add(trial.close());
      }
      return ends;
    } finally {
      trials.forEach(ReportedTrial::abandon);
    }
  }

  /** In each cycle, every trial with more to measure has one slice, in a fresh random order. */
  private static void measureInTurns(
      List<ReportedTrial> trials, RandomGenerator random, int mostTurns)
      throws InterruptedException {
    List<ReportedTrial> waiting = new ArrayList<>(trials);
    for (int cycle = 0; cycle < mostTurns && !waiting.isEmpty(); cycle++) {
      Collections.shuffle(waiting, random);
      for (ReportedTrial trial : waiting) {
        trial.measure();
      }
      waiting.removeIf(trial -> !trial.hasMoreToMeasure());
    }
  }
}
