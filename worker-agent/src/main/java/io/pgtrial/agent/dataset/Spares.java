package io.pgtrial.agent.dataset;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.pgtrial.agent.linux.Libc;
import io.pgtrial.postgres.Account;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Used data directories, less every file that differs from an empty cluster's. Most of a small
 * cluster's thousand files are catalogs that nothing changes, and creating and deleting them would
 * take longer than a short trial. A spare lies beside the empty cluster that it came from, and
 * leaves the cache with it.
 *
 * @param empty the empty cluster's folder in the cache
 */
record Spares(Path empty, Account account) {
  private static final int MOST = 4;

  /** Moves a spare to a path where a data directory is about to be restored, if there is one. */
  void takeInto(Path directory) throws IOException {
    for (Path spare : places()) {
      if (Files.exists(spare) && !Files.exists(directory)) {
        Files.move(spare, directory, ATOMIC_MOVE);
      }
    }
  }

  /**
   * Keeps a data directory as a spare, if there is room for one. No file with a dataset's rows
   * remains in it.
   */
  void offer(Path directory) throws IOException {
    Optional<Path> free = places().stream().filter(Files::notExists).findFirst();
    if (free.isPresent() && Files.exists(directory) && Files.exists(empty.resolve("data"))) {
      new Snapshot(empty.resolve("data")).prune(directory);
      // A restore trusts a file's size and time, so its contents must survive a crash too.
      Libc.syncFileSystem(directory);
      Files.move(directory, free.get(), ATOMIC_MOVE);
    }
  }

  /** The account is in the names, since a restore leaves an unchanged file with its owner. */
  private List<Path> places() {
    return IntStream.range(0, MOST)
        .mapToObj(index -> empty.resolve("spare-" + account + "-" + index))
        .toList();
  }
}
