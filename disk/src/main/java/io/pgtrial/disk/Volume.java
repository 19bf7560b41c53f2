package io.pgtrial.disk;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * An emulated disk while it exists: ext4 on a loop device, on a {@link DelayedFile}, on a sparse
 * backing file.
 *
 * <p>Each layer is held only by the one above it. The backing file is deleted, the FUSE file is
 * unmounted, and the loop device clears itself, so unmounting ext4 takes everything away.
 */
final class Volume {
  /** A disk is at most half the size of the largest file that ext4 can hold. */
  private static final long LARGEST_BYTES = 8L << 40;

  /** Servers that are shutting down get this long before the disk is taken from under them. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Slot slot;
  private final DelayedFile file;
  private final Thread server;
  private final Path readAhead;
  private final String originalReadAhead;

  private Volume(Slot slot, DelayedFile file, Thread server, Path device) throws IOException {
    this.slot = slot;
    this.file = file;
    this.server = server;
    this.readAhead =
        Path.of("/sys/block").resolve(device.getFileName()).resolve("queue/read_ahead_kb");
    this.originalReadAhead = Files.readString(readAhead);
  }

  /**
   * Makes a disk as large as the host's free space.
   *
   * @param owner of its top folder, as {@code UID:GID}
   * @param onFailure is told if the disk breaks later
   */
  static Volume create(Slot slot, String owner, Consumer<Throwable> onFailure)
      throws IOException, InterruptedException {
    Files.createDirectories(slot.mountPoint());
    Files.setPosixFilePermissions(slot.folder(), PosixFilePermissions.fromString("rwxr-xr-x"));
    format(slot.backingFile(), owner);
    DelayedFile file = new DelayedFile(slot.backingFile(), Files.createFile(slot.servedFile()));
    Files.delete(slot.backingFile());
    Thread server = Thread.ofPlatform().name("disk").daemon().start(() -> file.serve(onFailure));

    // Without noinit_itable, the kernel would fill the inode tables during the first trials.
    Programs.run(
        "mount -t ext4 -o loop,nosuid,nodev,noinit_itable", slot.servedFile(), slot.mountPoint());
    String device =
        Programs.run("findmnt --noheadings --output=SOURCE --mountpoint", slot.mountPoint());
    // Without direct I/O, a loop device has one request in flight at a time.
    Programs.run("losetup --direct-io=on", device);
    Slot.detach(slot.servedFile());
    return new Volume(slot, file, server, Path.of(device));
  }

  void setTiming(Timing timing) {
    file.setTiming(timing);
  }

  Lateness lateness() {
    return file.lateness();
  }

  /** Gives the blocks of deleted files back to the host, and writes the rest out. */
  void settle() throws IOException, InterruptedException {
    Programs.attempt("fstrim", slot.mountPoint());
    file.flush();
  }

  void setReadAhead(long bytes) throws IOException {
    Files.writeString(readAhead, String.valueOf(bytes >> 10));
  }

  void remove() throws IOException, InterruptedException {
    file.setTiming(Timing.FULL_SPEED);
    Files.writeString(readAhead, originalReadAhead);
    slot.clear();
    server.join(GRACE);
  }

  private static void format(Path backingFile, String owner)
      throws IOException, InterruptedException {
    Files.createFile(
        backingFile,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (RandomAccessFile sparse = new RandomAccessFile(backingFile.toFile(), "rw")) {
      sparse.setLength(
          Math.min(LARGEST_BYTES, Files.getFileStore(backingFile).getUsableSpace()) >> 20 << 20);
    }
    String extended = "nodiscard,lazy_itable_init=1,lazy_journal_init=1,root_owner=" + owner;
    Programs.run("mkfs.ext4 -q -F -m 0 -b 4096 -O ^resize_inode -E", extended, backingFile);
  }
}
