package io.pgtrial.cli.text;

import io.pgtrial.api.internal.Texts;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

  /**
   * Whether standard error can redraw a line. {@link Console} knows of the other two streams only.
   */
  static boolean showsErrors() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
          && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException _) {
      return false;
    }
  }
}
