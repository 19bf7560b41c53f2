package io.pgtrial.agent.dataset;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pgtrial.postgres.Account;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Copies a file to blocks of its own. {@link Files#copy} and the channels' transfers make a reflink
 * on XFS and Btrfs, and a trial's first write to each block would then pay for unsharing it.
 */
final class UnsharedCopy {
  private static final int BUFFER_BYTES = 256 << 10;

  private final Account owner;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

  UnsharedCopy(Account owner) {
    this.owner = owner;
  }

  /**
   * Copies a file with its mode and time of modification, or makes a folder, for the owner. It
   * follows links.
   */
  void copy(Path source, Path target) throws IOException {
    if (Files.isDirectory(source)) {
      Files.copy(source, target, REPLACE_EXISTING);
    } else {
      copyBytes(source, target);
      Files.setPosixFilePermissions(target, Files.getPosixFilePermissions(source));
      Files.setLastModifiedTime(target, Files.getLastModifiedTime(source));
    }
    owner.own(target);
  }

  private void copyBytes(Path source, Path target) throws IOException {
    Files.deleteIfExists(target);
    try (FileChannel in = FileChannel.open(source);
        FileChannel out = FileChannel.open(target, CREATE_NEW, WRITE)) {
      while (in.read(buffer.clear()) >= 0) {
        for (buffer.flip(); buffer.hasRemaining(); ) {
          out.write(buffer);
        }
      }
    }
  }
}
