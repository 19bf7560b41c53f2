package io.pgtrial.traffic.log;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry of csvlog. It is read line by line, since each line may come in a wrapper. */
final class CsvEntry implements Draft {
  private static final int TIME = 0;
  private static final int USER = 1;
  private static final int DATABASE = 2;
  private static final int SESSION = 5;
  private static final int ACTIVITY = 7;
  private static final int SEVERITY = 11;
  private static final int SQL_STATE = 12;
  private static final int MESSAGE = 13;
  private static final int DETAIL = 14;
  private static final int CONTEXT = 18;
  private static final int STATEMENT = 19;
  private static final int PROCESS_TYPE = 23;

  /** More columns than these are several entries whose line ends were lost. */
  private static final int MAX_COLUMNS = 40;

  private final long line;
  private final List<String> fields = new ArrayList<>();
  private final StringBuilder field = new StringBuilder();
  private boolean isInQuotes;
  private boolean isTooLong;
  private boolean hasWindowsLineEnds;

  private CsvEntry(long line) {
    this.line = line;
  }

  /** Returns null unless the line is the first of an entry. */
  static @Nullable CsvEntry begin(Line line) {
    String text = line.text();
    int quotes = text.startsWith("\"") ? 1 : 0;
    Times.Found time = Times.at(text, quotes);
    if (time == null || !text.startsWith(",", time.end() + quotes)) {
      return null;
    }
    CsvEntry entry = new CsvEntry(line.number());
    entry.split(text);
    return Entry.SEVERITIES.contains(entry.field(SEVERITY)) ? entry : null;
  }

  boolean isInQuotes() {
    return isInQuotes;
  }

  @Override
  public boolean take(Line next) {
    if (!isInQuotes || followsACutEntry(next)) {
      return false;
    }
    Line.append(field, "\n", 0, 1);
    split(next.text());
    return true;
  }

  @Override
  public @Nullable Entry entry() {
    boolean isCut = isInQuotes || fields.size() <= STATEMENT;
    if (isInQuotes) {
      fields.add(field.toString());
    }
    if (fields.size() <= MESSAGE || fields.size() > MAX_COLUMNS) {
      return null;
    }
    return new Entry(
        new Entry.Sender(
            field(SESSION), field(USER), field(DATABASE), isCut ? "" : field(PROCESS_TYPE)),
        Times.micros(field(TIME)),
        line,
        field(SEVERITY),
        field(SQL_STATE),
        field(ACTIVITY),
        new Entry.Texts(field(MESSAGE), field(DETAIL), field(CONTEXT), field(STATEMENT)),
        isTooLong ? Flaw.TOO_LONG : isCut ? Flaw.CUT : null);
  }

  /** Whether a new entry begins here. One that is only quoted in a value has its quotes doubled. */
  private static boolean followsACutEntry(Line next) {
    CsvEntry entry = begin(next);
    return entry != null
        && next.text().contains("," + entry.field(SQL_STATE) + ",\"")
        && !next.text().contains("," + entry.field(SQL_STATE) + ",\"\"");
  }

  private void split(String text) {
    for (int at = 0; at < text.length(); ) {
      if (isInQuotes) {
        int quote = text.indexOf('"', at);
        int end = quote < 0 ? text.length() : quote;
        isInQuotes = quote < 0 || text.startsWith("\"", quote + 1);
        boolean isDoubled = quote >= 0 && isInQuotes;
        Line.append(field, text, at, isDoubled ? end + 1 : end);
        at = end + (isDoubled ? 2 : 1);
      } else {
        char letter = text.charAt(at++);
        if (letter == '"') {
          isInQuotes = true;
        } else if (letter == ',') {
          endField();
        } else if (letter != '\r') {
          field.append(letter);
        }
      }
    }
    if (text.length() >= Line.MAX_KEPT) {
      isTooLong = true;
      isInQuotes = false;
    }
    if (!isInQuotes) {
      hasWindowsLineEnds = text.endsWith("\r");
      endField();
    }
  }

  private void endField() {
    if (fields.size() <= MAX_COLUMNS) {
      fields.add(field.toString());
    }
    field.setLength(0);
  }

  private String field(int index) {
    String text = index < fields.size() ? fields.get(index) : "";
    return hasWindowsLineEnds ? text.replace("\r\n", "\n") : text;
  }
}
