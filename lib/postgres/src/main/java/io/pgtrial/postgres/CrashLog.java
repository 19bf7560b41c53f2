package io.pgtrial.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds what a server's log says about a crash. */
final class CrashLog {
  private static final int TAIL_BYTES = 64 << 10;
  private static final int MOST_LINES = 4;

  /**
   * Matches the log lines of a crash. Exit code 1 does not count, since a background worker ends
   * with it normally.
   */
  private static final Pattern OF_A_CRASH =
      Pattern.compile(
          "\\b(?:LOG|DETAIL):  (.*\\) (?:was terminated by|exited with exit code (?!1$)).*|Failed process was running.*)|(PANIC:.*)",
          Pattern.MULTILINE);

  private CrashLog() {}

  /** The lines about a crash at the end of the log, if there are any. */
  static Optional<String> quote(Path log) throws IOException {
    try (InputStream file = Files.newInputStream(log)) {
      file.skipNBytes(Math.max(0, Files.size(log) - TAIL_BYTES));
      String lines =
          OF_A_CRASH
              .matcher(new String(file.readNBytes(TAIL_BYTES), UTF_8))
              .results()
              .limit(MOST_LINES)
              .map(line -> requireNonNullElse(line.group(1), line.group(2)))
              .collect(joining("; "));
      return Optional.of(lines).filter(text -> !text.isEmpty());
    }
  }
}
