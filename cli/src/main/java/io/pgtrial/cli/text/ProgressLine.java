package io.pgtrial.cli.text;

import io.pgtrial.api.run.Progress;
import io.pgtrial.document.Durations;
import io.pgtrial.report.Terminal;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * A run's progress on standard error: one line that is redrawn, or a log where there is no
 * terminal.
 */
public final class ProgressLine implements AutoCloseable {
  private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);
  private static final int BAR_WIDTH = 16;
  private static final String CLEAR_LINE = "\r\033[K";
  private static final String WITHOUT_WRAPPING = "\033[?7l%s\033[?7h";

  private final boolean terminal = showsErrors();
  private String loggedActivity = "";
  private Instant nextLog = Instant.MIN;

  public void show(Progress progress) {
    String activity = progress.activity();
    if (activity == null) {
      return;
    }
    Long secondsLeft = progress.secondsLeft();
    String line =
        "%s/%s trials%s, %s"
            .formatted(
                progress.trialsDone(),
                progress.trialsTotal(),
                secondsLeft == null
                    ? ""
                    : ", about " + Durations.format(Duration.ofSeconds(secondsLeft)) + " left",
                Terminal.printable(activity).replace('\n', ' '));
    if (terminal) {
      int filled = Math.min(BAR_WIDTH, BAR_WIDTH * progress.trialsDone() / progress.trialsTotal());
      System.err.print(
          CLEAR_LINE
              + WITHOUT_WRAPPING.formatted(
                  "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] " + line));
    } else if (secondsLeft == null
        ? !activity.equals(loggedActivity)
        : Instant.now().isAfter(nextLog)) {
      // The log shows each step of the preparation, and then the trials at intervals.
      System.err.println(line);
      loggedActivity = activity;
      nextLog = secondsLeft == null ? Instant.MIN : Instant.now().plus(LOG_INTERVAL);
    }
  }

  /** Prints a line that the progress line does not overwrite. */
  public void log(String line) {
    System.err.println(terminal ? CLEAR_LINE + line : line);
  }

  @Override
  public void close() {
    if (terminal) {
      System.err.print(CLEAR_LINE);
    }
  }

  /**
   * Whether standard error can redraw a line. {@link Console} knows of the other two streams only.
   */
  private static boolean showsErrors() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return (device.startsWith("/dev/pts/") || device.startsWith("/dev/tty"))
          && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException _) {
      return false;
    }
  }
}
