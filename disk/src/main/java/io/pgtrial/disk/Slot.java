package io.pgtrial.disk;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The folder of one emulator, which holds its backing file and its two mount points. Emulators that
 * share a parent folder each lock one byte of a file there. The kernel drops a killed process's
 * lock, which is how its leftovers are told from a disk in use.
 */
record Slot(Path folder) {
  /**
   * Removes what dead emulators left under the parent, and takes a slot until this process ends.
   */
  static Slot claim(Path parent, FileChannel locks) throws IOException, InterruptedException {
    try (Stream<Path> folders = Files.list(parent)) {
      for (Path folder :
          folders.filter(each -> each.getFileName().toString().matches("\\d{1,9}")).toList()) {
        try (FileLock unused =
            locks.tryLock(Long.parseLong(folder.getFileName().toString()), 1, false)) {
          if (unused != null) {
            new Slot(folder).clear();
          }
        }
      }
    }
    int number = 0;
    while (locks.tryLock(number, 1, false) == null) {
      number++;
    }
    Slot slot = new Slot(parent.resolve(String.valueOf(number)));
    slot.clear();
    return slot;
  }

  static FileChannel openLocks(Path parent) throws IOException {
    return FileChannel.open(parent.resolve("lock"), CREATE, WRITE);
  }

  Path backingFile() {
    return folder.resolve("backing");
  }

  /** The FUSE file that the loop device reads and writes. */
  Path servedFile() {
    return folder.resolve("served");
  }

  Path mountPoint() {
    return folder.resolve("data");
  }

  /** Unmounts without waiting for users. The loop device detaches itself after the last of them. */
  void clear() throws IOException, InterruptedException {
    if (Files.exists(folder)) {
      detach(mountPoint());
      detach(servedFile());
      for (Path path : List.of(mountPoint(), servedFile(), backingFile(), folder)) {
        Files.deleteIfExists(path);
      }
    }
  }

  /** Unmounts a path, and does nothing if it is not mounted. */
  static void detach(Path mountPoint) throws IOException, InterruptedException {
    Programs.attempt("umount --lazy --no-canonicalize --internal-only", mountPoint);
  }
}
