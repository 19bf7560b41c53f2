package io.pgtrial.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Creates and deletes the folders that hold installations and clusters. */
public final class Folders {
  private Folders() {}

  /** Creates missing folders so that PostgreSQL's account can enter them, whatever the umask. */
  public static Path create(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      create(requireNonNull(folder.toAbsolutePath().getParent()));
      Files.createDirectories(folder);
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    return folder;
  }

  /** The bytes in a file or a tree. Links are not followed. */
  public static long size(Path root) throws IOException {
    LongAdder bytes = new LongAdder();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            bytes.add(attributes.isRegularFile() ? attributes.size() : 0);
            return FileVisitResult.CONTINUE;
          }
        });
    return bytes.sum();
  }

  /** Turns any text into a file name that cannot be read as a path. */
  public static String safeName(String text) {
    return text.matches("\\w[\\w.-]{0,63}")
        ? text
        : UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
  }

  /** Deletes a file or a tree, if it exists. Links are removed, not followed. */
  public static void delete(Path root) throws IOException {
    if (!Files.exists(root, NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path path : tree.toList().reversed()) {
        Files.delete(path);
      }
    }
  }
}
