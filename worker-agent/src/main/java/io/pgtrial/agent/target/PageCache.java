package io.pgtrial.agent.target;

import io.pgtrial.agent.linux.Libc;
import io.pgtrial.api.plan.Eviction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Empties, fills and measures the operating system's cache of a stopped cluster's files. */
public final class PageCache {
  private static final Path DROP_CACHES = Path.of("/proc/sys/vm/drop_caches");

  /** File systems whose cache is the storage itself, or is not the page cache. */
  private static final Set<String> BEYOND_EVICTION = Set.of("tmpfs", "ramfs", "zfs");

  private final Eviction eviction;
  private final boolean mayDropCaches;
  private final String fileSystem;

  /**
   * How much of a dataset is cached.
   *
   * @param fraction absent for a dataset without any pages
   */
  public record Residency(long bytes, @Nullable Double fraction) {}

  /** The cache of the files under a folder. */
  public PageCache(Path folder, Eviction eviction, boolean mayDropCaches) throws IOException {
    this.eviction = eviction;
    this.mayDropCaches = mayDropCaches;
    this.fileSystem = Files.getFileStore(folder).type();
  }

  /** Why no trial can be cold here, if that is so. */
  public Optional<String> whyNotCold() {
    if (BEYOND_EVICTION.contains(fileSystem)) {
      return Optional.of(
          "the data is on "
              + fileSystem
              + ", which eviction cannot reach; set data_dir or PGTRIAL_HOME to a folder on another file system");
    }
    if (eviction == Eviction.SYSTEM && !mayDropCaches) {
      return Optional.of(
          "evict: system needs allow_drop_caches: true in the agent's config; evict: files needs nothing");
    }
    if (eviction == Eviction.SYSTEM && !Files.isWritable(DROP_CACHES)) {
      return Optional.of(
          "evict: system needs the right to write "
              + DROP_CACHES
              + ", which root has; evict: files needs nothing");
    }
    return Optional.empty();
  }

  /** Only clean pages can be dropped, and {@link WorkingCopy#restore} leaves no others. */
  public void evict(WorkingCopy copy) throws IOException {
    switch (eviction) {
      case FILES -> {
        for (Path file : copy.allFiles()) {
          Libc.evict(file);
        }
      }
      case SYSTEM -> Files.writeString(DROP_CACHES, "3", StandardOpenOption.WRITE);
    }
  }

  public void readIn(WorkingCopy copy) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
    for (Path file : copy.datasetFiles()) {
      try (FileChannel channel = FileChannel.open(file)) {
        while (channel.read(buffer.clear()) >= 0) {
          // Reading is all that is wanted.
        }
      }
    }
  }

  /** Over the dataset's files only: starting and connecting bring the catalogs back. */
  public Residency residency(WorkingCopy copy) throws IOException {
    long bytes = 0;
    long pages = 0;
    long resident = 0;
    for (Path file : copy.datasetFiles()) {
      try {
        Libc.Pages counted = Libc.pages(file);
        bytes += Files.size(file);
        pages += counted.all();
        resident += counted.resident();
      } catch (NoSuchFileException _) {
        // The warm-up dropped or truncated a table, and the server has just removed its file.
      }
    }
    // ZFS caches outside the page cache, so a count of 0 there would say nothing.
    return new Residency(
        bytes, pages == 0 || fileSystem.equals("zfs") ? null : (double) resident / (double) pages);
  }
}
