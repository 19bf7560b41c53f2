package io.pgtrial.api.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** Bounds on the texts that servers, programs and users supply. */
public final class Texts {
  /** The most characters that are kept of a reason or an error. */
  public static final int MAX_REASON = 4000;

  /** Matches the note that {@link #cut} leaves. */
  public static final Pattern CUT =
      Pattern.compile(" \\[\\.\\.\\. cut from \\d+ characters \\.\\.\\.] ");

  private static final Pattern CONTROL = Pattern.compile("\\r(?!\\n)|[\\p{Cc}&&[^\\t\\n\\r]]");

  private Texts() {}

  /**
   * Writes each control character as an escape such as {@code \x1b}, so that it is seen and cannot
   * act on a terminal. Tabs and the ends of lines stay.
   */
  public static String visible(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(found -> "\\\\x%02x".formatted((int) found.group().charAt(0)));
  }

  /**
   * Shortens a text by replacing its middle with a note, since an error has its cause at the start
   * and its context at the end. NUL, which PostgreSQL cannot store, becomes a space.
   */
  public static String cut(String text, int most) {
    if (text.length() <= most) {
      return text.replace('\0', ' ');
    }
    String note = " [... cut from " + text.length() + " characters ...] ";
    int tail = (most - note.length()) / 4;
    String kept =
        text.substring(0, most - note.length() - tail)
            + note
            + text.substring(text.length() - tail);
    // Encoding replaces half of a surrogate pair, which a cut may leave.
    return new String(kept.getBytes(UTF_8), UTF_8).replace('\0', ' ');
  }

  public static String reason(String text) {
    return cut(text, MAX_REASON);
  }
}
