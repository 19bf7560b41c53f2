package io.pgtrial.driver.lockstep;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Orders the variants for each execution. The one that goes second finds the CPU's caches in
 * another state, so a statement's executions get a random order and its reverse by turns.
 */
public final class TurnOrder {
  private final List<Integer> variants;
  private final RandomGenerator random;
  private final Map<Integer, List<Integer>> owed = new HashMap<>();

  public TurnOrder(int variants, RandomGenerator random) {
    this.variants = IntStream.range(0, variants).boxed().toList();
    this.random = random;
  }

  /** Returns the variants' positions, for the next execution of the statement with this number. */
  public List<Integer> next(int statement) {
    List<Integer> order = owed.remove(statement);
    if (order == null) {
      order = new ArrayList<>(variants);
      Collections.shuffle(order, random);
      owed.put(statement, order.reversed());
    }
    return order;
  }
}
