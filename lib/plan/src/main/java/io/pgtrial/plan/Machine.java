package io.pgtrial.plan;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hardware that a server is given in place of the host's own.
 *
 * @param cpus how many of the host's CPUs the server may run on
 * @param memory in bytes, for the server's processes and its share of the page cache together
 */
public record Machine(@Nullable Disk disk, @Nullable Integer cpus, @Nullable Long memory) {
  /** The host as it is. */
  public static final Machine HOST = new Machine(null, null, null);

  public Machine withDisk(@Nullable Disk other) {
    return new Machine(other, cpus, memory);
  }

  /**
   * Names the emulated hardware, such as {@code gp3+2cpus+4GB}. The result is empty if nothing is
   * emulated.
   */
  public Optional<String> label() {
    return Stream.of(
            disk == null || disk.equals(Disk.HOST) ? null : disk.label(),
            cpus == null ? null : cpus + (cpus == 1 ? "cpu" : "cpus"),
            memory == null ? null : size(memory))
        .filter(Objects::nonNull)
        .reduce((label, part) -> label + "+" + part);
  }

  /** A size in the largest unit that gives a whole number. */
  static String size(long bytes) {
    int power = bytes == 0 ? 1 : Math.min(4, Long.numberOfTrailingZeros(bytes) / 10);
    return (bytes >> (10 * power)) + List.of("B", "kB", "MB", "GB", "TB").get(power);
  }
}
