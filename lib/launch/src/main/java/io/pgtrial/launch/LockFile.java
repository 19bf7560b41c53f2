package io.pgtrial.launch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;

/** A lock between processes, which the kernel releases however its holder ends. */
public final class LockFile implements Closeable {
  private static final Duration POLL = Duration.ofMillis(100);

  private final FileChannel channel;

  private LockFile(FileChannel channel) {
    this.channel = channel;
  }

  /** Takes the lock if it is free. Any user who can reach the file may take it. */
  public static Optional<LockFile> tryAcquire(Path file) throws IOException {
    try {
      Files.setPosixFilePermissions(
          Files.createFile(file), PosixFilePermissions.fromString("rw-rw-rw-"));
    } catch (FileAlreadyExistsException _) {
      // The file already exists. It is never deleted, since two processes could then lock two
      // different files.
    }
    FileChannel channel = FileChannel.open(file, WRITE, NOFOLLOW_LINKS);
    if (channel.tryLock() == null) {
      channel.close();
      return Optional.empty();
    }
    return Optional.of(new LockFile(channel));
  }

  /** Waits for the lock, up to a limit. */
  public static Optional<LockFile> acquire(Path file, Duration limit)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Optional<LockFile> lock = tryAcquire(file);
    while (lock.isEmpty() && System.nanoTime() - start < limit.toNanos()) {
      Thread.sleep(POLL);
      lock = tryAcquire(file);
    }
    return lock;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
