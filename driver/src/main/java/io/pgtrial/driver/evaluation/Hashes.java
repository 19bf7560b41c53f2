package io.pgtrial.driver.evaluation;

/** The deterministic scrambling functions. */
final class Hashes {
  private static final long FNV_OFFSET = 0xCBF29CE484222325L;
  private static final long FNV_PRIME = 0x100000001B3L;
  private static final long MURMUR_MULTIPLIER = 0xC6A4A7935BD1E995L;
  private static final int MURMUR_SHIFT = 47;
  private static final int PERMUTE_ROUNDS = 6;

  private Hashes() {}

  /** FNV-1a over the value's bytes, lowest first. */
  static long fnv1a(long value, long seed) {
    long hash = FNV_OFFSET ^ seed;
    for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
      hash = (hash ^ ((value >>> shift) & 0xFF)) * FNV_PRIME;
    }
    return hash;
  }

  /** MurmurHash64A of eight bytes. */
  @SuppressWarnings("ConstantOverflow") // The algorithm works modulo 2^64.
  static long murmur2(long value, long seed) {
    long block = fold(value * MURMUR_MULTIPLIER) * MURMUR_MULTIPLIER;
    long hash = (seed ^ (Long.BYTES * MURMUR_MULTIPLIER) ^ block) * MURMUR_MULTIPLIER;
    return fold(fold(hash) * MURMUR_MULTIPLIER);
  }

  /**
   * The value's place in a seeded permutation of 0 to {@code size - 1}. Each round shuffles a
   * power-of-two window at the low end, then one at the high end, then rotates the whole range.
   *
   * @param scratch a generator that this call may reseed
   */
  static long permute(long value, long size, long seed, Prng scratch) {
    if (size <= 0) {
      throw new EvaluationError("the size of a permutation must be above 0, not " + size);
    }
    if (size == 1) {
      return 0;
    }
    scratch.seed(seed);
    long last = size - 1;
    int windowBits = Long.SIZE - 1 - Long.numberOfLeadingZeros(size);
    long place = Long.remainderUnsigned(value, size);
    for (int round = 0; round < PERMUTE_ROUNDS; round++) {
      place = shuffleWindow(place, windowBits, scratch);
      place = last - shuffleWindow(last - place, windowBits, scratch);
      place = Long.remainderUnsigned(place + scratch.upTo(last), size);
    }
    return place;
  }

  private static long shuffleWindow(long place, int bits, Prng random) {
    long mask = (1L << bits) - 1;
    long multiplier = (random.nextLong() & mask) | 1;
    long flip = random.nextLong() & mask;
    if (place > mask) {
      return place;
    }
    long mixed = ((place * multiplier) ^ flip) & mask;
    return ((mixed << 1) & mask) | (mixed >>> (bits - 1));
  }

  private static long fold(long bits) {
    return bits ^ (bits >>> MURMUR_SHIFT);
  }
}
