package io.pgtrial.agent.dataset;

import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A folder that no longer changes, and that copies can be brought back to.
 *
 * <p>A copy keeps each file's time of modification, so any write shows, and only what changed is
 * copied again. The WAL position would miss writes that log nothing, such as hint bits.
 */
final class Snapshot {
  private record Entry(boolean folder, long bytes, long modifiedMicros) {
    static Entry of(BasicFileAttributes attributes) {
      return attributes.isDirectory()
          ? new Entry(true, 0, 0)
          : new Entry(
              false, attributes.size(), attributes.lastModifiedTime().to(TimeUnit.MICROSECONDS));
    }
  }

  private final Path root;
  private final Map<Path, Entry> entries;

  Snapshot(Path root) throws IOException {
    this.root = root;
    this.entries = list(root);
  }

  /** Makes the cluster's data directory equal to the snapshot, creating it if need be. */
  void restore(Cluster cluster) throws IOException {
    Path copy = cluster.dataDirectory();
    UnsharedCopy copier = new UnsharedCopy(cluster.account());
    Map<Path, Entry> found = Files.exists(copy) ? list(copy) : Map.of();
    for (Path path : found.keySet()) {
      if (!entries.containsKey(path)) {
        Folders.delete(copy.resolve(path));
      }
    }
    for (Map.Entry<Path, Entry> entry : entries.entrySet()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("interrupted while copying a dataset");
      }
      if (!entry.getValue().equals(found.get(entry.getKey()))) {
        copier.copy(root.resolve(entry.getKey()), copy.resolve(entry.getKey()));
      }
    }
  }

  /** Deletes all from a copy that is not as it is in the snapshot. */
  void prune(Path copy) throws IOException {
    for (Map.Entry<Path, Entry> found : list(copy).entrySet()) {
      if (!found.getValue().equals(entries.get(found.getKey()))) {
        Folders.delete(copy.resolve(found.getKey()));
      }
    }
  }

  /** Lists a tree, with each folder before its contents. */
  private static Map<Path, Entry> list(Path top) throws IOException {
    Map<Path, Entry> entries = new LinkedHashMap<>();
    Files.walkFileTree(
        top,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return visitFile(folder, attributes);
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            entries.put(top.relativize(file), Entry.of(attributes));
            return FileVisitResult.CONTINUE;
          }
        });
    return entries;
  }
}
