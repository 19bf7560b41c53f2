package io.pgtrial.traffic.log;

import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL puts before each piece of a message that it sends to syslog, as in {@code [7-2]}.
 *
 * @param piece is counted from 1. It is 0 if the mark has one number only, which depending on the
 *     server's settings counts either the messages or the pieces
 * @param end is the index after the mark and its space
 */
record SyslogMark(long message, long piece, int end) {
  private static final int MAX_DIGITS = 18;

  /** Returns the mark that a line begins with, or null. */
  static @Nullable SyslogMark of(Line line) {
    String text = line.text();
    int first = text.startsWith("[") ? afterNumber(text, 1) : -1;
    int second = first > 0 && text.startsWith("-", first) ? afterNumber(text, first + 1) : first;
    if (second < 0
        || !text.startsWith("]", second)
        || (second == first && line.process().isEmpty())) {
      return null;
    }
    return new SyslogMark(
        Long.parseLong(text, 1, first, 10),
        second == first ? 0 : Long.parseLong(text, first + 1, second, 10),
        text.startsWith(" ", second + 1) ? second + 2 : second + 1);
  }

  private static int afterNumber(String text, int start) {
    int end = start;
    while (Times.isDigit(text, end)) {
      end++;
    }
    return end == start || end - start > MAX_DIGITS ? -1 : end;
  }
}
