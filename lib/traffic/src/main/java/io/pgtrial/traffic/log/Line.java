package io.pgtrial.traffic.log;

/**
 * A line of a log, with what the wrappers that were taken off it said.
 *
 * @param number is the line's place in its file, counted from 1
 * @param source tells apart the containers or processes whose lines are mixed in one file
 * @param process is the writer's process id according to syslog, or empty
 * @param micros is a wrapper's time, or 0
 * @param depth is the number of wrappers that were taken off
 */
record Line(String text, long number, String source, String process, long micros, int depth) {
  /** A statement with its values may have about this many characters. */
  static final int MAX_TEXT = 16 << 20;

  /** Text is kept up to this length, so what is cut is still over the limit without its prefix. */
  static final int MAX_KEPT = MAX_TEXT + (64 << 10);

  Line(String text, long number) {
    this(text, number, "", "", 0, 0);
  }

  Line withText(String other) {
    return new Line(other, number, source, process, micros, depth);
  }

  /** Returns the line inside a wrapper. What the wrapper leaves empty or 0 stays as it was. */
  Line inner(String content, String writer, String writerProcess, long time) {
    return new Line(
        content,
        number,
        writer.isEmpty() ? source : source + writer + "/",
        writerProcess.isEmpty() ? process : writerProcess,
        time == 0 ? micros : time,
        depth + 1);
  }

  /** Appends as much of a part of the text as {@link #MAX_KEPT} allows. */
  static void append(StringBuilder kept, String text, int start, int end) {
    kept.append(text, start, start + Math.clamp(MAX_KEPT - kept.length(), 0, end - start));
  }
}
