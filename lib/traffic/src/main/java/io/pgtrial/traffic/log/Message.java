package io.pgtrial.traffic.log;

import org.jspecify.annotations.Nullable;

/**
 * A LOG message about one step of a call.
 *
 * @param millis is negative if the message has no duration, and so was written as the step began
 * @param prepared is as in {@link LogEvent.Call}
 */
record Message(Step step, double millis, @Nullable String prepared, String sql) {
  enum Step {
    PARSE,
    BIND,
    EXECUTE,
    /** The client asks for more rows of an earlier execution. */
    FETCH,
    FAST_PATH,
    /** The message has only a duration, which is that of the session's last step. */
    UNNAMED
  }

  private static final String DURATION = "duration: ";
  private static final int MAX_DURATION_LENGTH = 20;

  /** Returns null if the message is about something else. */
  static @Nullable Message of(String text) {
    if (!text.startsWith(DURATION)) {
      return step(text, 0, -1);
    }
    int end = DURATION.length();
    while (end < text.length() && (Times.isDigit(text, end) || text.charAt(end) == '.')) {
      end++;
    }
    if (!text.startsWith(" ms", end) || end > DURATION.length() + MAX_DURATION_LENGTH) {
      return null;
    }
    double millis;
    try {
      millis = Double.parseDouble(text.substring(DURATION.length(), end));
    } catch (NumberFormatException _) {
      return null;
    }
    int start = end + " ms".length();
    while (text.startsWith(" ", start)) {
      start++;
    }
    return start == text.length()
        ? new Message(Step.UNNAMED, millis, null, "")
        : step(text, start, millis);
  }

  /** Whether the text begins as a message about a step does, and is no plan of auto_explain. */
  static boolean seemsToBeOne(String text) {
    return text.startsWith("duration:") ? !text.contains("plan:") : text.startsWith("execute ");
  }

  boolean hasEnded() {
    return millis >= 0;
  }

  private static @Nullable Message step(String text, int start, double millis) {
    if (text.startsWith("statement:", start)) {
      return new Message(Step.EXECUTE, millis, null, after(text, start + "statement".length()));
    } else if (text.startsWith("execute fetch from ", start)) {
      return named(Step.FETCH, millis, text, start + "execute fetch from ".length());
    } else if (text.startsWith("execute ", start)) {
      return named(Step.EXECUTE, millis, text, start + "execute ".length());
    } else if (millis >= 0 && text.startsWith("bind ", start)) {
      return named(Step.BIND, millis, text, start + "bind ".length());
    } else if (millis >= 0 && text.startsWith("parse ", start)) {
      return named(Step.PARSE, millis, text, start + "parse ".length());
    } else if (text.startsWith("fastpath function call: ", start)) {
      return new Message(Step.FAST_PATH, millis, null, "");
    }
    return null;
  }

  /** Reads the prepared statement's name, which a portal's name may follow after a slash. */
  private static @Nullable Message named(Step step, double millis, String text, int start) {
    int colon = text.indexOf(": ", start);
    if (colon < 0 && !text.endsWith(":")) {
      return null;
    }
    colon = colon < 0 ? text.length() - 1 : colon;
    int slash = text.indexOf('/', start, colon);
    String name = text.substring(start, slash < 0 ? colon : slash);
    return new Message(step, millis, name.equals("<unnamed>") ? "" : name, after(text, colon));
  }

  private static String after(String text, int colon) {
    return text.substring(text.startsWith(" ", colon + 1) ? colon + 2 : colon + 1);
  }
}
