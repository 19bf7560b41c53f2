package io.pgtrial.plan;

import static io.pgtrial.document.Key.Trait.REQUIRED;
import static io.pgtrial.document.ValueType.anyOf;
import static io.pgtrial.document.ValueType.integer;

import io.pgtrial.document.Field;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.Node;
import io.pgtrial.document.ValueType;
import java.util.List;
import java.util.Optional;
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

  private static final int MAX_ROUNDS = 10_000;
  private static final ValueType<Integer> COUNT = integer(1, MAX_ROUNDS);
  private static final Keys KEYS = new Keys();
  private static final Key<Integer> MIN =
      KEYS.add("min", COUNT, "The first look is after this round.", REQUIRED);
  private static final Key<Integer> MAX =
      KEYS.add("max", COUNT.readLater(), "The last round.", REQUIRED);

  static final ValueType<Rounds> TYPE = anyOf(Rounds::read, COUNT.schema(), KEYS.schema());

  private static Optional<Rounds> read(Field field) {
    if (!(field.node() instanceof Node.Mapping)) {
      return COUNT.read(field).map(Rounds::exactly);
    }
    Given range = KEYS.read(field).orElseThrow();
    int min = range.find(MIN).orElse(1);
    return integer(min, MAX_ROUNDS).read(range.field(MAX)).map(max -> new Rounds(min, max));
  }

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
