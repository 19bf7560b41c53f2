package io.pgtrial.benchmarks;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Repeated searches for the highest speed at which a load holds a limit on its p99 latency. */
final class SpeedSearch {
  interface Load {
    Metrics at(double speed) throws Exception;
  }

  /** The rungs are those of a run's own search. */
  private static final double STEP = Math.pow(2, 1.0 / 8);

  private final int p99;
  private final Load load;
  private final List<Double> found = new ArrayList<>();
  private double speed = 4;

  SpeedSearch(int p99, Load load) {
    this.p99 = p99;
    this.load = load;
  }

  /** Raises the speed until it misses, and lowers it until it holds twice in a row. */
  void run() throws Exception {
    int held = 0;
    while (holds(speed * STEP)) {
      speed *= STEP;
      held = 1;
    }
    while (held < 2) {
      held = holds(speed) ? held + 1 : 0;
      speed /= held == 0 ? STEP : 1;
    }
    found.add(speed);
    Collections.sort(found);
  }

  double median() {
    return found.get(found.size() / 2);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT, "%.2f (%.2f to %.2f)", median(), found.getFirst(), found.getLast());
  }

  private boolean holds(double tried) throws Exception {
    double latency = load.at(tried).get(Metric.LATENCY_P99_MS).orElseThrow();
    System.err.printf(Locale.ROOT, "speed %.2f has a p99 of %.1f ms%n", tried, latency);
    return latency <= p99;
  }
}
