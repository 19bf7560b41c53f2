package io.pgtrial.cli.text;

import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Keeps users' text from acting on the terminal that shows it. */
public final class Terminal {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

  private Terminal() {}

  /** The text with every control character but the newline made a space. */
  public static String printable(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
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
