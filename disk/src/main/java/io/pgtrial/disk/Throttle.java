package io.pgtrial.disk;

/**
 * Decides when each request is due. The two limits are token buckets that reads and writes share. A
 * request starts once both have room for it, and is answered one latency later, so any number can
 * be in flight together. One thread uses a throttle.
 */
final class Throttle {
  /** Amazon EBS and Azure's disks count a larger request as several. */
  private static final int LARGEST_OPERATION_BYTES = 256 << 10;

  /**
   * An idle disk saves up this much of its limits, so a client that pauses briefly still reaches
   * them.
   */
  private static final double BURST_NANOS = 10e6;

  final Timing timing;
  private final long originNanos;

  /** When each bucket next has room, in nanoseconds since the origin. */
  private double operationsFreeAt = -BURST_NANOS;

  private double bytesFreeAt = -BURST_NANOS;

  Throttle(Timing timing, long nowNanos) {
    this.timing = timing;
    this.originNanos = nowNanos;
  }

  long due(long arrivalNanos, int bytes, boolean isWrite) {
    double arrival = (double) (arrivalNanos - originNanos);
    double start = Math.max(arrival, Math.max(operationsFreeAt, bytesFreeAt));
    operationsFreeAt =
        Math.max(operationsFreeAt, start - BURST_NANOS)
            + nanosFor(Math.ceilDiv(bytes, LARGEST_OPERATION_BYTES), timing.iops());
    bytesFreeAt =
        Math.max(bytesFreeAt, start - BURST_NANOS) + nanosFor(bytes, timing.bytesPerSecond());
    return originNanos + Math.round(start) + (isWrite ? timing.writeNanos() : timing.readNanos());
  }

  /** Whether no further request could start before that time, however early it came. */
  boolean isBookedUntil(long nanos) {
    return Math.max(operationsFreeAt, bytesFreeAt) >= (double) (nanos - originNanos);
  }

  private static double nanosFor(int amount, long eachSecond) {
    return eachSecond == 0 ? 0 : 1e9 * amount / (double) eachSecond;
  }
}
