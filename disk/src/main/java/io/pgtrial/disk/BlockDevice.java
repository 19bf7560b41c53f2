package io.pgtrial.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A block device or a partition.
 *
 * @param folder its folder in {@code /sys}
 */
public record BlockDevice(Path folder) {
  /** Finds the device that holds a path. The result is empty for tmpfs, NFS and overlays. */
  public static Optional<BlockDevice> under(Path path) {
    try {
      long device = (long) Files.getAttribute(path, "unix:dev");
      long minor = (device & 0xff) | ((device >> 12) & 0xffff_ff00L);
      Path byNumber = Path.of("/sys/dev/block/" + ((device >> 8) & 0xfff) + ":" + minor);
      if (Files.exists(byNumber)) {
        return Optional.of(new BlockDevice(byNumber.toRealPath()));
      }
      // Btrfs gives its files a device number of their own.
      Path mounted = Path.of(Files.getFileStore(path).name()).toRealPath();
      return Optional.of(
          new BlockDevice(Path.of("/sys/class/block/" + mounted.getFileName()).toRealPath()));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  public String name() {
    return folder.getFileName().toString();
  }

  public Optional<String> readAheadKilobytes() {
    return ofQueue("read_ahead_kb");
  }

  /** The kernel lists all schedulers, with the one in use in brackets. */
  public Optional<String> scheduler() {
    return ofQueue("scheduler").map(all -> all.replaceFirst(".*\\[(.*)].*", "$1"));
  }

  private Optional<String> ofQueue(String property) {
    // A partition has no queue of its own.
    Path queue =
        Files.exists(folder.resolve("queue"))
            ? folder.resolve("queue")
            : folder.resolveSibling("queue");
    try {
      return Optional.of(Files.readString(queue.resolve(property)).strip());
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
