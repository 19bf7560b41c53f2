package io.pgtrial.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * How many rounds a scenario has. With a range, it stops at the first interim analysis (a look)
 * that settles it.
 */
public record Rounds(int min, int max) {
  /**
   * Each interim analysis spends a share of the 5% error, so more of them would only widen the
   * intervals.
   */
  private static final int MAX_LOOKS = 5;

  public static Rounds exactly(int count) {
    return new Rounds(count, count);
  }

  /**
   * Returns the rounds that have an analysis: the minimum, the maximum, and steps that about double
   * between them.
   */
  public List<Integer> looks() {
    int steps = 0;
    while (steps < MAX_LOOKS - 1 && min << steps < max) {
      steps++;
    }
    double factor = Math.pow((double) max / min, 1.0 / Math.max(1, steps));
    return IntStream.rangeClosed(0, steps)
        .mapToObj(step -> (int) Math.round(min * Math.pow(factor, step)))
        .distinct()
        .toList();
  }

  public boolean mayStopEarlyAfter(int round) {
    return round < max && looks().contains(round);
  }
}
