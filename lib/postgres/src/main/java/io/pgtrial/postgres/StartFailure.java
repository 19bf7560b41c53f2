package io.pgtrial.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;

/** The server exited instead of starting. The message is what it logged, less routine lines. */
public final class StartFailure extends PostgresException {
  private static final Pattern LOG_LINE =
      Pattern.compile("\\b(?:LOG|WARNING|ERROR|FATAL|PANIC|DETAIL|HINT):\\s+(.*)");
  private static final Pattern ROUTINE =
      Pattern.compile(
          "starting PostgreSQL.*|listening on.*|database system (is|was) shut down.*"
              + "|configuration file .* contains errors.*");
  private static final Pattern PLACE_IN_FILE = Pattern.compile(" in file \".*\" line \\d+");

  private StartFailure(String message) {
    super(message);
  }

  public static StartFailure fromLog(String log) {
    String words =
        LOG_LINE
            .matcher(log)
            .results()
            .map(line -> line.group(1))
            .filter(message -> !ROUTINE.matcher(message).matches())
            .map(message -> PLACE_IN_FILE.matcher(message).replaceAll(""))
            .distinct()
            .collect(joining("; "));
    return new StartFailure(words.isEmpty() ? log.strip() : words);
  }

  /** Returns what the server logged as it failed. */
  public String words() {
    return requireNonNull(getMessage());
  }
}
