package io.pgtrial.driver.evaluation;

/**
 * xoroshiro128** seeded by SplitMix64, which is PostgreSQL's generator. {@code permute} is defined
 * in terms of it, and with it a seed gives the values that {@code pgbench --random-seed} gives.
 */
public final class Prng {
  private static final long GOLDEN_GAMMA = 0x9E3779B97F4A7C15L;

  private long low;
  private long high;

  public Prng(long seed) {
    seed(seed);
  }

  void seed(long seed) {
    low = mix(seed + GOLDEN_GAMMA);
    high = mix(seed + GOLDEN_GAMMA + GOLDEN_GAMMA);
  }

  /** Takes on another generator's state, so as to repeat its values. */
  public void copy(Prng other) {
    low = other.low;
    high = other.high;
  }

  public long nextLong() {
    long result = Long.rotateLeft(low * 5, 7) * 9;
    long both = low ^ high;
    low = Long.rotateLeft(low, 24) ^ both ^ (both << 16);
    high = Long.rotateLeft(both, 37);
    return result;
  }

  /** Returns a value from 0 to {@code max}, both included. */
  public long upTo(long max) {
    if (max == 0) {
      return 0;
    }
    int unusedBits = Long.numberOfLeadingZeros(max);
    while (true) {
      long candidate = nextLong() >>> unusedBits;
      if (candidate <= max) {
        return candidate;
      }
    }
  }

  /** Returns a value of at least 0 and below 1. */
  public double nextDouble() {
    return (double) (nextLong() >>> 12) * 0x1p-52;
  }

  private static long mix(long state) {
    long bits = (state ^ (state >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
