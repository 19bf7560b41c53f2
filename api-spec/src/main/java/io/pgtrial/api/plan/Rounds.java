package io.pgtrial.api.plan;

import java.util.List;
import java.util.stream.IntStream;

/** How many rounds a scenario has. With a range it stops at the first look where it is settled. */
public record Rounds(int min, int max) {
  /** Each look takes a share of the error, so more of them would only widen the intervals. */
  private static final int MAX_LOOKS = 5;

  public static Rounds exactly(int count) {
    return new Rounds(count, count);
  }

  /**
   * The rounds after which the scenario may end: min, max, and between them steps of about double.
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
