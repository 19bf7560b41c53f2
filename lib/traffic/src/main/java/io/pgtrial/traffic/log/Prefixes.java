package io.pgtrial.traffic.log;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Finds the fields in the prefixes of one log, without being told its {@code log_line_prefix}. */
final class Prefixes {
  /**
   * What a prefix says. A text is empty if it is not there.
   *
   * @param session is the session's id, or else the process's
   * @param rest is the prefix without its times
   */
  record Prefix(
      long micros, String session, String user, String database, String sqlState, String rest) {}

  private record Word(String text, int start, int end) {}

  private static final String DELIMITERS = " \t:,;[](){}<>|";
  private static final String SUCCESS = "00000";
  private static final int EPOCH_DIGITS = 10;
  private static final int SESSION_START_DIGITS = 8;

  private boolean hasSeenSuccess;

  /** Where the SQLSTATE stood in the last message that had none, counted from each end, or -1. */
  private int stateFromStart = -1;

  private int stateFromEnd = -1;

  /** Reads a prefix. One of a LOG message shows where the others have their SQLSTATE. */
  Prefix parse(String prefix, boolean isOfLog) {
    long micros = 0;
    StringBuilder withoutTimes = new StringBuilder(prefix.length());
    for (int at = 0; at < prefix.length(); ) {
      Times.Found time = prefix.startsWith("-", at + 4) ? Times.at(prefix, at) : null;
      if (time == null) {
        withoutTimes.append(prefix.charAt(at++));
      } else {
        // A session's start is never after the message's own time.
        micros = Math.max(micros, time.micros());
        at = time.end();
      }
    }
    String rest = withoutTimes.toString().replace(" = ", "=");
    List<Word> words = words(rest);
    int state = placeOfState(rest, words, isOfLog);
    Fields fields = new Fields(rest);
    for (int index = 0; index < words.size(); index++) {
      if (index != state) {
        fields.read(words.get(index));
      }
    }
    return new Prefix(
        micros == 0 ? fields.micros : micros,
        fields.session,
        fields.user,
        fields.database,
        state >= 0 && fields.sqlState.isEmpty() ? words.get(state).text() : fields.sqlState,
        rest);
  }

  static boolean isSqlState(String word) {
    if (word.length() != SUCCESS.length()) {
      return false;
    }
    boolean hasDigit = false;
    for (int index = 0; index < word.length(); index++) {
      char letter = word.charAt(index);
      hasDigit |= Times.isDigit(word, index);
      if (!Times.isDigit(word, index) && (letter < 'A' || letter > 'Z')) {
        return false;
      }
    }
    return hasDigit;
  }

  private int placeOfState(String rest, List<Word> words, boolean isOfLog) {
    for (int index = 0; index < words.size(); index++) {
      if (words.get(index).text().equals(SUCCESS)) {
        hasSeenSuccess = true;
        stateFromStart = index;
        stateFromEnd = words.size() - index;
        return index;
      }
    }
    if (stateFromStart >= 0) {
      for (int index : new int[] {stateFromStart, words.size() - stateFromEnd}) {
        if (index >= 0 && index < words.size() && isSqlState(words.get(index).text())) {
          return index;
        }
      }
    }
    hasSeenSuccess |= isOfLog;
    if (!hasSeenSuccess) {
      // The log begins with an error. A number before the word shows that it is no process's id.
      boolean hasProcess = false;
      for (int index = 0; index < words.size(); index++) {
        Word word = words.get(index);
        if (isSqlState(word.text())
            && !rest.startsWith("(", word.start() - 1)
            && (hasProcess || !isNumber(word.text(), 0, word.text().length()))) {
          return index;
        }
        hasProcess |=
            !rest.startsWith("(", word.start() - 1)
                && isNumber(word.text(), 0, word.text().length());
      }
    }
    return -1;
  }

  private static List<Word> words(String text) {
    List<Word> words = new ArrayList<>();
    int start = 0;
    for (int end = 0; end <= text.length(); end++) {
      if (end == text.length() || isDelimiter(text.charAt(end))) {
        int last = end;
        while (start < last && text.charAt(start) == '-') {
          start++;
        }
        while (start < last && text.charAt(last - 1) == '-') {
          last--;
        }
        if (start < last) {
          words.add(new Word(text.substring(start, last), start, last));
        }
        start = end + 1;
      }
    }
    return words;
  }

  private static boolean isDelimiter(char letter) {
    return !Character.isLetterOrDigit(letter) && DELIMITERS.indexOf(letter) >= 0;
  }

  private static boolean isNumber(String text, int start, int end) {
    for (int index = start; index < end; index++) {
      if (!Times.isDigit(text, index)) {
        return false;
      }
    }
    return start < end;
  }

  /** How surely a word names the session, from the least sure to the most. */
  private enum Sign {
    NONE,
    NUMBER,
    NUMBER_BEFORE_LINE,
    BRACKETS,
    NAMED,
    SESSION_ID
  }

  /** The fields of one prefix, as far as its words have been read. */
  private static final class Fields {
    final String prefix;
    long micros;
    String session = "";
    Sign sign = Sign.NONE;
    String user = "";
    String database = "";
    String sqlState = "";
    boolean hasNamedFields;

    Fields(String prefix) {
      this.prefix = prefix;
    }

    void read(Word word) {
      String text = word.text();
      int equals = text.indexOf('=');
      int dash = text.indexOf('-');
      boolean opens = prefix.startsWith("[", word.start() - 1);
      if (equals >= 0) {
        readNamed(text.substring(0, equals), word.start() + equals + 1, word.end());
      } else if (text.indexOf('@') >= 0) {
        readUserAtDatabase(word);
      } else if (isNumber(text, 0, text.length())) {
        if (!prefix.startsWith("(", word.start() - 1)
            || word.start() < 2
            || isDelimiter(prefix.charAt(word.start() - 2))) {
          offer(text, opens ? Sign.BRACKETS : Sign.NUMBER);
        }
      } else if (isNumber(text, 0, dash) && isNumber(text, dash + 1, text.length())) {
        offer(text.substring(0, dash), Sign.NUMBER_BEFORE_LINE);
      } else if (!readEpoch(text)) {
        readSessionId(text);
      }
    }

    private void readNamed(String name, int start, int end) {
      switch (name) {
        case "user", "usr", "username", "user_name", "u" -> {
          user = value(start, end);
          hasNamedFields = true;
        }
        case "db", "database", "dbname", "database_name", "datname", "d" -> {
          database = value(start, end);
          hasNamedFields = true;
        }
        case "pid", "process", "proc", "p" -> offer(value(start, end), Sign.NAMED);
        case "session", "session_id", "sess", "sid", "c" ->
            offer(value(start, end), Sign.SESSION_ID);
        case "sql_error_code", "sqlstate", "state", "error_code", "code", "err", "e" -> {
          String value = value(start, end);
          sqlState = isSqlState(value) ? value : sqlState;
        }
        default -> readEpoch(prefix.substring(start, end));
      }
    }

    /** A value may have spaces if it is quoted, or if a comma ends it. */
    private String value(int start, int end) {
      if (prefix.startsWith("\"", start)) {
        return prefix.substring(start + 1, Math.max(start + 1, prefix.indexOf('"', start + 1)));
      }
      int comma = prefix.indexOf(',', end);
      boolean runsToComma =
          start < end
              && prefix.startsWith(" ", end)
              && comma >= 0
              && prefix.indexOf('=', end, comma) < 0;
      return prefix.substring(start, runsToComma ? comma : end);
    }

    /** A user's name may have an at sign, and between colons either name may have spaces. */
    private void readUserAtDatabase(Word word) {
      if (hasNamedFields || !database.isEmpty()) {
        return;
      }
      int before = prefix.lastIndexOf(':', word.start());
      int after = prefix.indexOf(":[", word.end());
      boolean isBetweenColons =
          before >= 0
              && after >= 0
              && prefix.indexOf(':', word.end()) == after
              && prefix.indexOf('[', before, after) < 0;
      String both = isBetweenColons ? prefix.substring(before + 1, after).strip() : word.text();
      int at = both.lastIndexOf('@');
      user = both.substring(0, at);
      database = both.substring(at + 1);
    }

    private boolean readEpoch(String text) {
      boolean isEpoch =
          text.length() == EPOCH_DIGITS + 4
              && isNumber(text, 0, EPOCH_DIGITS)
              && text.charAt(EPOCH_DIGITS) == '.'
              && isNumber(text, EPOCH_DIGITS + 1, text.length());
      if (isEpoch) {
        micros = Long.parseLong(text.replace(".", "")) * 1000;
      }
      return isEpoch;
    }

    /** A session's id is its start and its process in hexadecimal, as in 6383b339.257. */
    private void readSessionId(String text) {
      int dot = text.indexOf('.');
      int start = dot - SESSION_START_DIGITS;
      if (start < 0 || (start > 0 && text.charAt(start - 1) != '-')) {
        return;
      }
      int end = start;
      while (end < text.length() && (end == dot || HexFormat.isHexDigit(text.charAt(end)))) {
        end++;
      }
      if (end > dot + 1 && (end == text.length() || text.charAt(end) == '-')) {
        offer(text.substring(start, end), Sign.SESSION_ID);
      }
    }

    private void offer(String id, Sign surety) {
      if (!id.isEmpty() && surety.compareTo(sign) > 0) {
        session = id;
        sign = surety;
      }
    }
  }
}
