package io.pgtrial.disk;

/**
 * How fast the emulator answers. Each figure is 0 where there is no delay or no limit.
 *
 * @param readNanos like {@code writeNanos}, how long the emulator holds a request; the kernel's own
 *     time comes on top
 */
public record Timing(long readNanos, long writeNanos, long iops, long bytesPerSecond) {
  public static final Timing FULL_SPEED = new Timing(0, 0, 0, 0);
}
