package io.pgtrial.driver;

import io.pgtrial.api.Latencies;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** Durations that any thread may record without blocking, and that one thread collects. */
final class ConcurrentTimes {
  private static final long LONGEST = TimeUnit.DAYS.toNanos(7);

  /**
   * The recorders are striped: one for each client would take 700 kB each, and one for all would be
   * contended.
   */
  private final Recorder[] stripes;

  private final @Nullable Histogram[] recycled;
  private final Histogram total = Latencies.empty();

  ConcurrentTimes(int stripeCount) {
    stripes = new Recorder[stripeCount];
    recycled = new Histogram[stripeCount];
    Arrays.setAll(stripes, _ -> new Recorder(LONGEST, Latencies.SIGNIFICANT_DIGITS));
  }

  void record(int client, long nanos) {
    stripes[client % stripes.length].recordValue(nanos);
  }

  /** Adds what was recorded since the last call to the total, and passes it on. */
  void collect(Consumer<Histogram> interval) {
    for (int index = 0; index < stripes.length; index++) {
      Histogram recorded = stripes[index].getIntervalHistogram(recycled[index]);
      recycled[index] = recorded;
      total.add(recorded);
      interval.accept(recorded);
    }
  }

  /** Returns every duration that has been collected so far. */
  Histogram total() {
    return total;
  }
}
