package io.pgtrial.traffic;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts the lines of a stderr log together into entries, under any {@code log_line_prefix}. The
 * server writes a message with its DETAIL in one piece, so other sessions' lines never come between
 * them.
 */
final class StderrLog {
  /** This separator follows each severity, and each label such as DETAIL. */
  private static final String AFTER_LABEL = ":  ";

  private static final List<String> LABELS =
      List.of(
          "LOG",
          "DETAIL",
          "STATEMENT",
          "ERROR",
          "FATAL",
          "PANIC",
          "WARNING",
          "NOTICE",
          "INFO",
          "DEBUG",
          "HINT",
          "CONTEXT",
          "QUERY",
          "LOCATION");

  private static final Pattern PROCESS =
      Pattern.compile("\\[(\\d+)[]-]|\\b(?:pid|session)=([\\w.]+)");
  private static final Pattern DATABASE =
      Pattern.compile("\\b(?:db|database|dbname)=([^,\\s\\]]+)|\\w@([^:,\\s\\]]+)");
  private static final Pattern TIME =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+\\S*|\\d{10}\\.\\d{3}");
  private static final Pattern SQLSTATE = Pattern.compile("^00000: ");

  private final Consumer<LogEntry> entries;
  private final StringBuilder message = new StringBuilder();
  private final StringBuilder detail = new StringBuilder();

  /**
   * The current entry's log line prefix. It is null unless an entry of the severity LOG is being
   * read.
   */
  private @Nullable String prefix;

  /** The part of the entry to which a continuation line, which starts with a tab, is appended. */
  private @Nullable StringBuilder open;

  private long linesRead;
  private long firstLineOfEntry;

  StderrLog(Consumer<LogEntry> entries) {
    this.entries = entries;
  }

  void read(String line) {
    linesRead++;
    if (line.startsWith("\t")) {
      if (open != null && open.length() <= Capture.MAX_STATEMENT_CHARACTERS) {
        open.append('\n').append(line, 1, line.length());
      }
      return;
    }
    int end = endOfLabel(line);
    String text = end < 0 ? "" : line.substring(end + AFTER_LABEL.length());
    if (prefix != null && detail.isEmpty() && line.startsWith("DETAIL", end - "DETAIL".length())) {
      open = detail.append(text);
      return;
    }
    flush();
    if (line.startsWith("LOG", end - "LOG".length())) {
      firstLineOfEntry = linesRead;
      prefix = line.substring(0, end - "LOG".length());
      open = message.append(SQLSTATE.matcher(text).replaceFirst(""));
    }
  }

  void flush() {
    if (prefix != null) {
      String start = prefix;
      entries.accept(
          new LogEntry(
              find(PROCESS, start).orElseGet(() -> TIME.matcher(start).replaceAll("")),
              find(DATABASE, start).orElse(""),
              message.toString(),
              detail.toString(),
              firstLineOfEntry));
    }
    prefix = null;
    open = null;
    message.setLength(0);
    detail.setLength(0);
  }

  /**
   * Where the line's label ends, or -1. A prefix can have a colon and two spaces too, where a field
   * is empty.
   */
  private static int endOfLabel(String line) {
    for (int end = line.indexOf(AFTER_LABEL); end >= 0; end = line.indexOf(AFTER_LABEL, end + 1)) {
      for (String label : LABELS) {
        if (line.startsWith(label, end - label.length())) {
          return end;
        }
      }
    }
    return -1;
  }

  private static Optional<String> find(Pattern pattern, String prefix) {
    Matcher found = pattern.matcher(prefix);
    return found.find()
        ? Optional.of(requireNonNullElse(found.group(1), found.group(2)))
        : Optional.empty();
  }
}
