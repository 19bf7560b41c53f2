package io.pgtrial.driver.lockstep;

import static io.pgtrial.driver.lockstep.TimedSide.NO_TIME;

import io.pgtrial.driver.lockstep.Pairs.Pair;
import java.util.Arrays;
import java.util.List;

/** One measurement of an execution on all sides. */
final class Times {
  final List<Integer> order;
  final long[] nanos;

  Times(List<Integer> order) {
    this.order = order;
    this.nanos = new long[order.size()];
  }

  void add(Times more) {
    Arrays.setAll(
        nanos,
        side ->
            Math.min(nanos[side], more.nanos[side]) < 0 ? NO_TIME : nanos[side] + more.nanos[side]);
  }

  boolean hasPairFor(int side) {
    return nanos[0] > 0 && nanos[side] > 0;
  }

  Pair pairFor(int side) {
    return new Pair(
        (double) nanos[0], (double) nanos[side], order.indexOf(side) < order.indexOf(0));
  }
}
