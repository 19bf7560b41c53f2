package io.pgtrial.service.history;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.inference.TTest;

/**
 * Detects change points: the places where a series moved to a new level and stayed there. It finds
 * the optimal partitioning of the logs under a penalty for each level, and keeps the cuts that a t
 * test supports.
 */
final class ChangePoints {
  /** A level needs this many points, since fewer could be a passing disturbance. */
  private static final int LEAST_POINTS = 3;

  private static final double LEAST_STEP = Math.log(1.03);
  private static final double ERROR = 0.05;
  private static final double SPIKE_DEVIATIONS = 4;
  private static final double LEAST_DEVIATION = 0.001;

  /** The median of |a - b|, for two independent normal values with a deviation of 1. */
  private static final double MEDIAN_DIFFERENCE = 0.9539;

  /** A change point, with the medians of the levels before and after it. */
  record Step(int index, double before, double after) {}

  private ChangePoints() {}

  /** Finds the change points of positive values. Each is at the first point of its new level. */
  static List<Step> in(double[] values) {
    if (values.length < 2 * LEAST_POINTS) {
      return List.of();
    }
    double[] raw = Arrays.stream(values).map(Math::log).toArray();
    // Neighbours differ by noise alone, except at the few steps, which a median ignores.
    double[] differences = new double[raw.length - 1];
    Arrays.setAll(differences, index -> Math.abs(raw[index + 1] - raw[index]));
    double deviation = Math.max(LEAST_DEVIATION, median(differences) / MEDIAN_DIFFERENCE);
    double[] logs = withoutSpikes(raw, SPIKE_DEVIATIONS * deviation);
    List<Integer> bounds = bestPartition(logs, 2 * deviation * deviation * Math.log(logs.length));
    // Each removal joins two levels, so the remaining cuts are placed and tested again.
    do {
      sharpen(raw, bounds);
    } while (dropWeakest(logs, bounds));
    List<Step> steps = new ArrayList<>();
    for (int at = 1; at < bounds.size() - 1; at++) {
      double before = median(level(values, bounds, at - 1));
      steps.add(new Step(bounds.get(at), before, median(level(values, bounds, at))));
    }
    return steps;
  }

  /**
   * Replaces each lone outlier, which is far from both of its neighbours, with the nearer of them.
   */
  private static double[] withoutSpikes(double[] logs, double far) {
    double[] calm = logs.clone();
    for (int index = 1; index < logs.length - 1; index++) {
      double middle = median(Arrays.copyOfRange(logs, index - 1, index + 2));
      calm[index] = Math.abs(logs[index] - middle) > far ? middle : logs[index];
    }
    return calm;
  }

  /**
   * Finds the bounds of the levels that minimise the squared error plus a penalty for each level.
   * They include 0 and the length.
   */
  private static List<Integer> bestPartition(double[] logs, double penalty) {
    double[] sums = new double[logs.length + 1];
    IntStream.range(0, logs.length)
        .forEach(index -> sums[index + 1] = sums[index] + logs[index] - logs[0]);
    double[] cost = new double[logs.length + 1];
    int[] lastStart = new int[logs.length + 1];
    for (int end = 1; end <= logs.length; end++) {
      cost[end] = Double.POSITIVE_INFINITY;
      for (int start = 0; start <= end - LEAST_POINTS; start++) {
        // The sum of squares is the same for every partition, and is left out.
        double sum = sums[end] - sums[start];
        double withThisLevel = cost[start] - sum * sum / (end - start) + penalty;
        if (withThisLevel < cost[end]) {
          cost[end] = withThisLevel;
          lastStart[end] = start;
        }
      }
    }
    List<Integer> bounds = new ArrayList<>(List.of(logs.length));
    while (bounds.getFirst() > 0) {
      bounds.addFirst(lastStart[bounds.getFirst()]);
    }
    return bounds;
  }

  /**
   * Moves each cut until the points beside it are nearer to their own level than to the other. The
   * partition pads a level that is too short with its neighbour's points, and a change point there
   * would blame an innocent run. A level can be left too short to count.
   */
  private static void sharpen(double[] logs, List<Integer> bounds) {
    for (int at = 1; at < bounds.size() - 1; at++) {
      while (bounds.get(at) + 1 < bounds.get(at + 1)
          && !isNearerTheNewLevel(logs[bounds.get(at)], logs, bounds, at)) {
        bounds.set(at, bounds.get(at) + 1);
      }
      while (bounds.get(at) - 1 > bounds.get(at - 1)
          && isNearerTheNewLevel(logs[bounds.get(at) - 1], logs, bounds, at)) {
        bounds.set(at, bounds.get(at) - 1);
      }
    }
  }

  private static boolean isNearerTheNewLevel(
      double point, double[] logs, List<Integer> bounds, int cut) {
    return Math.abs(point - median(level(logs, bounds, cut)))
        < Math.abs(point - median(level(logs, bounds, cut - 1)));
  }

  /**
   * Removes the least significant cut and returns true, unless every cut is significant after
   * correcting for all the places where it could have been.
   */
  private static boolean dropWeakest(double[] logs, List<Integer> bounds) {
    int weakest = 0;
    double highest = ERROR / logs.length;
    for (int at = 1; at < bounds.size() - 1; at++) {
      double[] before = level(logs, bounds, at - 1);
      double[] after = level(logs, bounds, at);
      boolean couldBeAStep =
          Math.min(before.length, after.length) >= LEAST_POINTS
              && Math.abs(median(after) - median(before)) >= LEAST_STEP;
      double chance = couldBeAStep ? chanceOfNoStep(before, after) : 1;
      if (chance > highest) {
        highest = chance;
        weakest = at;
      }
    }
    if (weakest > 0) {
      bounds.remove(weakest);
    }
    return weakest > 0;
  }

  private static double chanceOfNoStep(double[] before, double[] after) {
    return StatUtils.variance(before) + StatUtils.variance(after) == 0
        ? 0
        : new TTest().homoscedasticTTest(before, after);
  }

  private static double[] level(double[] values, List<Integer> bounds, int number) {
    return Arrays.copyOfRange(values, bounds.get(number), bounds.get(number + 1));
  }

  private static double median(double[] values) {
    return StatUtils.percentile(values, 50);
  }
}
