package io.pgtrial.agent.testbed;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.linux.Libc;
import io.pgtrial.plan.Eviction;
import io.pgtrial.postgres.PostgresException;
import io.pgtrial.postgres.Processes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Empties, fills and measures the operating system's cache of a stopped cluster's files. */
public record PageCache(Eviction eviction, AgentConfig config) {
  private static final Path DROP_CACHES = Path.of("/proc/sys/vm/drop_caches");

  /**
   * These file systems cannot be evicted, since their cache is the storage itself or is not the
   * page cache.
   */
  private static final Set<String> BEYOND_EVICTION = Set.of("tmpfs", "ramfs", "zfs");

  /** How much of a dataset is cached. The fraction is absent for a dataset without any pages. */
  public record Residency(@Nullable Long bytes, @Nullable Double fraction) {
    public static final Residency UNKNOWN = new Residency(null, null);
  }

  /** Why no trial on the data under a folder can be cold, if that is so. */
  public Optional<String> whyNotCold(Path folder) throws IOException {
    String fileSystem = Files.getFileStore(folder).type();
    if (BEYOND_EVICTION.contains(fileSystem)) {
      return Optional.of(
          "the data is on "
              + fileSystem
              + ", which eviction cannot reach; set data_dir or PGTRIAL_HOME to a folder on another file system");
    }
    if (eviction == Eviction.SYSTEM && !config.mayDropCaches()) {
      return Optional.of(
          "evict: system needs allow_drop_caches: true in the agent's config; evict: files needs nothing");
    }
    if (eviction == Eviction.SYSTEM
        && config.dropCachesCommand() == null
        && !Files.isWritable(DROP_CACHES)) {
      return Optional.of(
          "evict: system needs the right to write "
              + DROP_CACHES
              + ", which root has, or a drop_caches_command; evict: files needs nothing");
    }
    return Optional.empty();
  }

  /**
   * Evicts the cluster's files. Only clean pages can be dropped, and {@link Testbed#restore} leaves
   * no others.
   */
  public void evict(DataFiles files) throws IOException {
    if (eviction == Eviction.FILES) {
      for (Path file : files.all()) {
        Libc.evict(file);
      }
    } else if (config.dropCachesCommand() == null) {
      Files.writeString(DROP_CACHES, "3", StandardOpenOption.WRITE);
    } else {
      try {
        Processes.run(Processes.shell(List.of(), config.dropCachesCommand()));
      } catch (PostgresException e) {
        throw new PostgresException("the agent's drop_caches_command failed: " + e.getMessage(), e);
      }
    }
  }

  /** Evicts all that a start reads, and leaves the dataset to {@link #evictDataset}. */
  public void evictAllButDataset(DataFiles files) throws IOException {
    Set<Path> later = Set.copyOf(files.ofDataset());
    for (Path file : files.all()) {
      if (!later.contains(file)) {
        Libc.evict(file);
      }
    }
  }

  public void evictDataset(DataFiles files) throws IOException {
    for (Path file : files.ofDataset()) {
      Libc.evict(file);
    }
  }

  public void readIn(DataFiles files) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
    for (Path file : files.ofDataset()) {
      try (FileChannel channel = FileChannel.open(file)) {
        while (channel.read(buffer.clear()) >= 0) {
          // The bytes are discarded, since reading only serves to cache them.
        }
      }
    }
  }

  /**
   * Measures how much of the dataset's own files is cached. The catalogs are left out, since
   * starting and connecting read them in.
   */
  public Residency residency(DataFiles files) throws IOException {
    long bytes = 0;
    long pages = 0;
    long resident = 0;
    for (Path file : files.ofDataset()) {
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
    boolean unknown = pages == 0 || Files.getFileStore(files.root()).type().equals("zfs");
    return new Residency(bytes, unknown ? null : (double) resident / (double) pages);
  }
}
