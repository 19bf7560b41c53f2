package io.pgtrial.traffic.log;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes off what syslog, journald, Docker, Kubernetes and clouds put around each line of a log, in
 * any combination.
 */
final class Unwrapper {
  private static final String ISO_TIME = "\\d{4}-\\d\\d-\\d\\dT[\\d:.]{8,18}(?:Z|[+-][\\d:]{2,5})?";
  private static final String HEROKU_DATABASE = "(?:\\[[A-Z_]++] (?=\\[))?";
  private static final String COLOUR = "(?:\\e\\[[\\d;]*+m)?";

  private static final Pattern SYSLOG =
      Pattern.compile(
          "(?:<\\d++>)?(?:(?<month>[A-Z][a-z]{2}) ++(?<day>\\d\\d?) (?<clock>[\\d:.]{8,15})"
              + "|(?:[A-Z][a-z]{2} (?=\\d{4}-)|(?=\\d{4}-\\d\\d-\\d\\dT))"
              + "(?<time>[\\d-]{10}[T ]\\S++(?: [A-Z]{3,5}(?= ))?)) "
              + "(?<writer>(?:[\\w.-]++ )?[\\w./@-]++\\[(?:postgres\\.)?(?<process>\\d++)]:?"
              + "|[\\w.-]++ [a-z][\\w./@-]*+:)(?: |$)"
              + HEROKU_DATABASE);
  private static final Pattern RFC_5424 =
      Pattern.compile(
          "(?:\\d++ )?<\\d++>1 (\\S++) (\\S++ \\S++ (?:postgres\\.)?(\\S++)) \\S++ "
              + "(?:- ++(?=\\[)|- |(?:\\[[\\w@.]++ [^]]*+])++ )?"
              + HEROKU_DATABASE);

  /** Matches the time of Docker or kubectl, and the stream and the flag of a CRI file. */
  private static final Pattern TIME =
      Pattern.compile(ISO_TIME + "(?: (stdout|stderr) ([FP]))?(?: |$)");

  /** Matches a container's name as Compose or kubectl writes it. */
  private static final Pattern CONTAINER =
      Pattern.compile(
          COLOUR + "([A-Za-z][\\w.-]*+) ++\\|" + COLOUR + " ?" + COLOUR + "|\\[(pod/[^] ]++)] ");

  /** Docker splits a line after 16 kB, which are at least this many characters. */
  private static final int DOCKER_PIECE = 4096;

  private static final int MAX_DEPTH = 6;
  private static final int MAX_SPLIT_LINES = 4;

  private record Split(Line first, StringBuilder text) {}

  private final Entries entries;

  /** The lines that a container runtime has split and whose last piece is to come, by source. */
  private final Map<String, Split> splits = new HashMap<>();

  private Line lastOfSyslog = new Line("", 0);
  private String syslogIndent = "";
  private long lastLine;

  /** The last line that is known to be whole without its end, since it closes its JSON. */
  private long lastClosedLine;

  Unwrapper(Entries entries) {
    this.entries = entries;
  }

  void read(Line line) {
    lastLine = Math.max(lastLine, line.number());
    String text = line.text();
    if (text.isEmpty()
        || line.depth() == MAX_DEPTH
        || hasServersTime(text)
        || entries.continuesInQuotes(line)) {
      entries.read(line);
    } else if (text.charAt(0) == '\t' || text.charAt(0) == ' ') {
      entries.read(line.depth() == 0 ? withoutIndent(line) : line);
    } else if (text.startsWith("{\"") || text.startsWith("{ \"")) {
      readJson(line);
    } else if (!readSyslog(line) && !readTime(line) && !readContainer(line)) {
      entries.read(line);
    }
  }

  /** Passes on what still waits, and returns whether every entry was whole. */
  boolean finish(boolean lastLineEnded) {
    splits.values().forEach(split -> entries.damaged(split.first()));
    return entries.finish(lastLineEnded || lastLine == lastClosedLine);
  }

  /** Whether the text begins with a date and a space, as most logs do and no wrapper does. */
  private static boolean hasServersTime(String text) {
    return text.length() > 10
        && text.charAt(4) == '-'
        && text.charAt(10) == ' '
        && Times.isDigit(text, 0);
  }

  /** journalctl indents a message's further lines by the width of its first line's header. */
  private Line withoutIndent(Line line) {
    return !syslogIndent.isEmpty() && line.text().startsWith(syslogIndent)
        ? lastOfSyslog.withText(line.text().substring(syslogIndent.length()))
        : line;
  }

  private boolean readSyslog(Line line) {
    Matcher found = SYSLOG.matcher(line.text());
    if (found.lookingAt()) {
      long micros =
          found.group("time") != null
              ? Times.micros(found.group("time"))
              : Times.withoutYear(
                  found.group("month"), Integer.parseInt(found.group("day")), found.group("clock"));
      String process = requireNonNullElse(found.group("process"), "");
      lastOfSyslog = line.inner(rest(line, found), found.group("writer"), process, micros);
      syslogIndent = " ".repeat(found.end());
    } else if (found.usePattern(RFC_5424).lookingAt()) {
      lastOfSyslog =
          line.inner(
              rest(line, found), found.group(2), found.group(3), Times.micros(found.group(1)));
    } else {
      return false;
    }
    read(lastOfSyslog);
    return true;
  }

  private boolean readTime(Line line) {
    Matcher found = TIME.matcher(line.text());
    if (!found.lookingAt()) {
      return false;
    }
    long micros = Times.micros(line.text());
    String rest = rest(line, found);
    if (found.group(1) != null) {
      readPiece(line.inner(rest, found.group(1), "", micros), found.group(2).equals("F"));
    } else {
      // Docker repeats the time before each piece of a long line.
      read(
          line.inner(
              rest.length() > DOCKER_PIECE ? rest.replace(found.group(), "") : rest,
              "",
              "",
              micros));
    }
    return true;
  }

  private boolean readContainer(Line line) {
    Matcher found = CONTAINER.matcher(line.text());
    if (!found.lookingAt()) {
      return false;
    }
    read(line.inner(rest(line, found), requireNonNullElse(found.group(1), found.group(2)), "", 0));
    return true;
  }

  private void readJson(Line line) {
    JsonLine json = JsonLine.of(line);
    Entry entry = json.entry();
    String payload = json.payload();
    if (json.isWhole()) {
      lastClosedLine = line.number();
    }
    if (entry != null) {
      entries.add(line, entry);
    } else if (!json.isWhole()) {
      entries.damaged(line);
    } else if (payload == null) {
      entries.reject(line);
    } else {
      Line inner = line.inner("", json.writer(), json.process(), json.micros());
      boolean isSplit = json.isSplit(DOCKER_PIECE);
      int start = 0;
      do {
        int end = payload.indexOf('\n', start);
        String text = payload.substring(start, end < 0 ? payload.length() : end);
        readPiece(inner.withText(text), end >= 0 || !isSplit);
        start = end + 1;
      } while (start > 0 && start < payload.length());
    }
  }

  private void readPiece(Line piece, boolean isLast) {
    @Nullable Split split = splits.remove(piece.source());
    if (split == null && isLast) {
      read(piece);
      return;
    }
    split = requireNonNullElse(split, new Split(piece, new StringBuilder()));
    Line.append(split.text(), piece.text(), 0, piece.text().length());
    if (isLast) {
      read(split.first().withText(split.text().toString()));
    } else if (splits.size() < MAX_SPLIT_LINES) {
      splits.put(piece.source(), split);
    } else {
      entries.damaged(piece);
    }
  }

  private static String rest(Line line, Matcher wrapper) {
    return line.text().substring(wrapper.end());
  }
}
