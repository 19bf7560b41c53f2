package io.pgtrial.traffic.log;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads a server's log as the events that it tells of, in bounded memory. Events come in the order
 * in which they ended. A call whose end the log does not give stands where it began.
 *
 * <p>{@link Lines} splits a file, {@link Unwrapper} takes off what other programs put around each
 * line, {@link Entries} joins lines to the server's messages, and {@link Calls} joins those to
 * calls.
 */
public final class LogReader {
  /** Says what to do about a log that has no calls. */
  public static final String ADVICE =
      "The server needs log_min_duration_statement = 0 or log_statement = all, with lc_messages in English and a log in UTF-8.";

  private final Doubts doubts = new Doubts();
  private final Calls calls;
  private long entries;
  private long linesNotUnderstood;
  private String firstNotUnderstood = "";

  public LogReader(Consumer<LogEvent> events) {
    calls = new Calls(events, doubts);
  }

  /**
   * Reads the log's next file. Its last events may come only with the next file, or with {@link
   * #finish}.
   *
   * @return false if the file ends in the middle of an entry, or has one that is damaged
   * @throws IOException also if the file has lines, and none is in a known form
   */
  public boolean read(String name, InputStream log) throws IOException {
    long entriesBefore = entries;
    long notUnderstoodBefore = linesNotUnderstood;
    Entries file =
        new Entries(
            entry -> {
              entries++;
              if (!calls.read(name, entry)) {
                notUnderstood(name, entry.line());
              }
            },
            line -> notUnderstood(name, line));
    Unwrapper unwrapper = new Unwrapper(file);
    Lines.End end = Lines.read(log, unwrapper::read);

    boolean isWhole = unwrapper.finish(end == Lines.End.AFTER_A_LINE) && end != Lines.End.BROKEN;
    if (entries == entriesBefore
        && linesNotUnderstood > notUnderstoodBefore
        && end != Lines.End.BROKEN) {
      throw new IOException(
          "its form is not one that pgtrial knows. No line of it is an entry of stderr, syslog,"
              + " csvlog or jsonlog with a severity in English. Give the server's own log file,"
              + " plain or gzipped");
    }
    return isWhole;
  }

  /** Passes on the calls whose outcome was still awaited. */
  public void finish() {
    calls.finish();
  }

  /** Counts the lines that are no part of any entry, such as those of other programs. */
  public long linesNotUnderstood() {
    return linesNotUnderstood;
  }

  /** Says in a sentence how many lines were not understood, if any, and where the first is. */
  public Optional<String> notUnderstood() {
    return linesNotUnderstood == 0
        ? Optional.empty()
        : Optional.of(
            linesNotUnderstood == 1
                ? "The line %s was not understood.".formatted(firstNotUnderstood)
                : "%d lines were not understood. The first is %s."
                    .formatted(linesNotUnderstood, firstNotUnderstood));
  }

  /**
   * Says in whole sentences why the log seems to lack calls, as one does that is sampled or has a
   * threshold, or to lack their order or their sessions.
   */
  public Optional<String> doubt() {
    return doubts.first();
  }

  private void notUnderstood(String name, long line) {
    if (linesNotUnderstood++ == 0) {
      firstNotUnderstood = name + ":" + line;
    }
  }
}
