package io.pgtrial.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Tokens and passwords, and the files that hold them. */
public final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private static final String DRAFT = ".draft";

  private Secrets() {}

  /** Generates 256 random bits, in hexadecimal so that they need no quoting anywhere. */
  public static String generate() {
    byte[] bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** The secret in a file, which is created with a new one if it is missing. */
  public static String readOrCreate(Path file) throws IOException {
    if (!Files.exists(file)) {
      write(file, generate());
    }
    return Files.readString(file).strip();
  }

  /** Replaces a file durably and in one step, with one that only its owner can read. */
  public static void write(Path file, String text) throws IOException {
    Path draft = Files.createTempFile(requireNonNull(file.getParent()), ".", DRAFT);
    try {
      Files.writeString(draft, text, WRITE, SYNC);
      Files.move(draft, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Creates a folder that only its owner can open, unless it exists. */
  public static Path privateFolder(Path folder) throws IOException {
    return Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Deletes what a killed process was writing in a folder. The caller must be its only writer. */
  public static void deleteDrafts(Path folder) throws IOException {
    try (DirectoryStream<Path> drafts = Files.newDirectoryStream(folder, ".*" + DRAFT)) {
      for (Path draft : drafts) {
        Files.delete(draft);
      }
    }
  }

  /** Returns the text's SHA-256 digest in hexadecimal. */
  public static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
