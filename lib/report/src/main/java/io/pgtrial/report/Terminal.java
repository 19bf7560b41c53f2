package io.pgtrial.report;

import io.pgtrial.api.internal.Texts;
import java.util.regex.Pattern;

/** Keeps users' text from acting on the terminal that shows it. */
public final class Terminal {
  /** JSON lets these control characters stand as they are. */
  private static final Pattern CONTROL_IN_JSON = Pattern.compile("[\\x7f-\\x9f]");

  private Terminal() {}

  /** Makes control characters visible. A tab becomes a space, so that tables keep their columns. */
  public static String printable(String text) {
    return Texts.visible(text).replace('\t', ' ').replace("\r", "");
  }

  /** Escapes the control characters that remain in JSON, without changing what it means. */
  public static String printableJson(String json) {
    return CONTROL_IN_JSON
        .matcher(json)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }
}
