package io.pgtrial.traffic.log;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the forms stderr and syslog. Its first line has a severity, each further field has a
 * label such as DETAIL, and a line that continues a field begins with a tab.
 */
final class StderrEntry implements Draft {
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
          "LOCATION",
          "BACKTRACE");

  private static final int MAX_PREFIX = 1024;
  private static final int SQL_STATE_LENGTH = 5;
  private static final int YEAR_DIGITS = 4;

  /** journalctl and Heroku write a tab as this. */
  private static final String EXPANDED_TAB = " ".repeat(8);

  /** Matches how rsyslog writes a tab or a line's end, but no colour such as {@code #011f4b}. */
  private static final Pattern ESCAPE = Pattern.compile("^#(011)|#(01[125])(?!\\p{XDigit}{3}\\b)");

  private static final Pattern OTHER_PROGRAM =
      Pattern.compile(".{0,60}\\d\\d:\\d\\d:\\d\\d|[\\w./-]+: |-- (Boot|Reboot|Journal|Logs) ?");
  private static final Pattern POSITION = Pattern.compile(" at character \\d+$");
  private static final Pattern DIGITS = Pattern.compile("\\d+");

  /** The place of a line's label, whose text begins at {@code end}. */
  private record Label(String name, int start, int end) {}

  private final Line first;
  private final Prefixes prefixes;
  private final String prefix;
  private final String severity;
  private final Map<String, StringBuilder> fields = new HashMap<>();
  private StringBuilder open = new StringBuilder();
  private @Nullable SyslogMark mark;
  private boolean isInterrupted;
  private boolean isCut;

  /** The characters of all fields. Only the entry's beginning is kept if they are too many. */
  private long characters;

  private StderrEntry(Line first, Prefixes prefixes, String prefix, String severity) {
    this.first = first.withText("");
    this.prefixes = prefixes;
    this.prefix = prefix;
    this.severity = severity;
  }

  /** Returns null unless the line is the first of an entry. */
  static @Nullable StderrEntry begin(Line line, Prefixes prefixes) {
    SyslogMark mark = SyslogMark.of(line);
    String text = unmarked(line, mark);
    Label label = text.startsWith("\t") ? null : label(text);
    if (label == null || !Entry.SEVERITIES.contains(label.name())) {
      return null;
    }
    // Without syslog's own header, what looks like its mark may be the prefix [%p-%l].
    String before =
        mark != null && line.process().isEmpty() ? line.text().substring(0, mark.end()) : "";
    StderrEntry entry =
        new StderrEntry(line, prefixes, before + text.substring(0, label.start()), label.name());
    entry.mark = mark;
    entry.fields.put(label.name(), entry.open);
    entry.append(text, label.end());
    return entry;
  }

  @Override
  public boolean take(Line line) {
    SyslogMark next = SyslogMark.of(line);
    String text = unmarked(line, next);
    SyslogMark last = mark;
    if (next == null || last == null || next.piece() == 1) {
      return takeLine(text);
    }
    Label label = text.startsWith("\t") ? null : label(text);
    boolean isLabelled = label != null && isLikeThePrefix(text.substring(0, label.start()));
    if (label != null
        && Entry.SEVERITIES.contains(label.name())
        && (isLabelled || line.process().isEmpty() || next.piece() == 0)) {
      return false;
    }
    if (next.piece() > 0 && next.message() != last.message()) {
      return false;
    }
    isCut |= next.piece() > 0 && next.piece() != last.piece() + 1;
    mark = next;
    if (label != null && isLabelled) {
      openField(label, text);
    } else if (!takeContinuation(text)) {
      // The server has split a long line here.
      if (!open.isEmpty() && open.charAt(open.length() - 1) == '\r') {
        open.setLength(open.length() - 1);
      }
      append(text, 0);
    }
    return true;
  }

  /** A line that is no other program's message may be the rest of this one, without its tab. */
  @Override
  public void interrupt(Line line) {
    String text = line.text();
    boolean beginsAsThisEntry =
        !prefix.startsWith(" ")
            && text.regionMatches(0, prefix, 0, Math.min(text.length(), YEAR_DIGITS));
    isCut |=
        !isInterrupted
            && !beginsAsThisEntry
            && !endsAStatement()
            && !OTHER_PROGRAM.matcher(text).lookingAt();
    isInterrupted = true;
  }

  @Override
  public boolean endAbruptly() {
    isCut |= !endsAStatement();
    return isCut;
  }

  @Override
  public Entry entry() {
    Prefixes.Prefix parsed = prefixes.parse(prefix, severity.equals("LOG"));
    String message = field(severity);
    String sqlState = parsed.sqlState();
    if (message.startsWith(": ", SQL_STATE_LENGTH)
        && Prefixes.isSqlState(message.substring(0, SQL_STATE_LENGTH))) {
      sqlState = message.substring(0, SQL_STATE_LENGTH);
      message = message.substring(SQL_STATE_LENGTH + 2);
    }
    return new Entry(
        new Entry.Sender(session(parsed), parsed.user(), parsed.database(), ""),
        parsed.micros() == 0 ? first.micros() : parsed.micros(),
        first.number(),
        severity,
        sqlState,
        "",
        new Entry.Texts(
            severity.equals("LOG") ? message : POSITION.matcher(message).replaceFirst(""),
            field("DETAIL"),
            field("CONTEXT"),
            field("STATEMENT")),
        characters > Line.MAX_KEPT ? Flaw.TOO_LONG : isCut ? Flaw.CUT : null);
  }

  private String session(Prefixes.Prefix parsed) {
    if (!first.process().isEmpty() && (parsed.session().isEmpty() || mark != null)) {
      return first.source();
    }
    return parsed.session().isEmpty()
        ? Doubts.UNKNOWN_SESSION + first.source() + parsed.rest()
        : first.source() + parsed.session();
  }

  private boolean takeLine(String text) {
    if (text.startsWith("\t")) {
      return takeContinuation(text);
    }
    Label label = label(text);
    if (label == null || !prefix.startsWith(" ")) {
      if (takeContinuation(text)) {
        return true;
      }
    }
    if (label == null || Entry.SEVERITIES.contains(label.name())) {
      return false;
    }
    String other = text.substring(0, label.start());
    if (mark == null
        && !other.equals(prefix)
        && !prefixes
            .parse(other, false)
            .session()
            .equals(prefixes.parse(prefix, false).session())) {
      return false;
    }
    openField(label, text);
    return true;
  }

  private boolean takeContinuation(String text) {
    int indent =
        text.startsWith("\t") ? 1 : text.startsWith(EXPANDED_TAB) ? EXPANDED_TAB.length() : 0;
    if (indent > 0) {
      isCut |= isInterrupted;
      Line.append(open, "\n", 0, 1);
      append(text, indent);
    }
    return indent > 0;
  }

  private void openField(Label label, String text) {
    open = new StringBuilder();
    fields.putIfAbsent(label.name(), open);
    isInterrupted = false;
    append(text, label.end());
  }

  /** A message that the server did not split for syslog has all of its lines in one. */
  private void append(String text, int start) {
    int end = text.indexOf('\n', start);
    int length = (end < 0 ? text.length() : end) - start;
    int keptIfTooLong = characters == 0 ? MAX_PREFIX : 0;
    characters += length;
    Line.append(open, text, start, start + (characters > Line.MAX_KEPT ? keptIfTooLong : length));
    if (end >= 0) {
      for (String further : text.substring(end + 1).split("\n", -1)) {
        if (!further.isEmpty() && !takeLine(further)) {
          Line.append(open, "#012" + further, 0, further.length() + 4);
        }
      }
    }
  }

  private boolean endsAStatement() {
    return open.indexOf(";", open.length() - 2) >= 0;
  }

  private boolean isLikeThePrefix(String other) {
    return (!other.isEmpty() && prefix.endsWith(other))
        || DIGITS
            .matcher(first.process().isEmpty() ? prefix.substring(prefix.indexOf(' ') + 1) : prefix)
            .replaceAll("0")
            .equals(DIGITS.matcher(other).replaceAll("0"));
  }

  /**
   * A field whose last line ends with a carriage return comes from a file with Windows' line ends.
   */
  private String field(String label) {
    StringBuilder field = fields.get(label);
    String text = field == null ? "" : field.toString();
    return text.endsWith("\r") ? text.substring(0, text.length() - 1).replace("\r\n", "\n") : text;
  }

  private static String unmarked(Line line, @Nullable SyslogMark mark) {
    String text = mark == null ? line.text() : line.text().substring(mark.end());
    boolean mayBeEscaped =
        mark != null
            || text.startsWith("#011")
            || (!line.process().isEmpty() && text.contains("#012#011"));
    return mayBeEscaped && text.contains("#01")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                found -> Character.toString(Integer.parseInt(found.group().substring(1), 8)))
        : text;
  }

  /** Finds the first label. The server writes two spaces after it, and some consoles leave one. */
  private static @Nullable Label label(String text) {
    int limit = Math.min(text.length(), MAX_PREFIX);
    for (int colon = text.indexOf(':', 0, limit);
        colon >= 0;
        colon = text.indexOf(':', colon + 1, limit)) {
      if (colon > 0
          && Character.isUpperCase(text.charAt(colon - 1))
          && text.startsWith(" ", colon + 1)) {
        boolean hasTwoSpaces = text.startsWith(" ", colon + 2);
        for (String name : LABELS) {
          int start = colon - name.length();
          if (text.startsWith(name, start)
              && (hasTwoSpaces || start == 0 || !Character.isLetter(text.charAt(start - 1)))) {
            return new Label(name, start, colon + (hasTwoSpaces ? 3 : 2));
          }
        }
      }
    }
    return null;
  }
}
