package io.pgtrial.driver;

import io.pgtrial.driver.evaluation.Prng;

/**
 * The Poisson schedule of an open loop. All clients share it: whichever is free takes the next
 * arrival, however late that is. A backlog is only the gap to the clock, and needs no memory.
 */
final class Arrivals {
  private static final double NANOS_PER_SECOND = 1e9;

  private final double meanGapNanos;
  private final Prng random;

  /**
   * The next arrival, in nanoseconds since the phase began. It is a double so that gaps of under a
   * nanosecond add up.
   */
  private double nextNanos;

  Arrivals(double ratePerSecond, long seed) {
    this.meanGapNanos = NANOS_PER_SECOND / ratePerSecond;
    this.random = new Prng(seed);
    this.nextNanos = gap();
  }

  /** The time of the next arrival, in nanoseconds since the start of the phase. */
  synchronized long take() {
    long taken = (long) nextNanos;
    nextNanos += gap();
    return taken;
  }

  /** About how many arrivals were due by this time and have not been taken. */
  synchronized double backlog(long nanos) {
    return Math.max(0, ((double) nanos - nextNanos) / meanGapNanos);
  }

  private double gap() {
    return -Math.log(1 - random.nextDouble()) * meanGapNanos;
  }
}
