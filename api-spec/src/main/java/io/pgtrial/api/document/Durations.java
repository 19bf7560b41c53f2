package io.pgtrial.api.document;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write and read them. */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("\\G\\s*(\\d{1,9}(?:\\.\\d{1,9})?)\\s*(us|ms|sec|s|min|m|h|d)(?![a-z])");
  private static final Duration LONGEST = Duration.ofDays(365);

  private Durations() {}

  /** Reads {@code 500ms}, {@code 30 s}, {@code 2min} or {@code 1h30m}, of up to a year. */
  public static Optional<Duration> parse(String text) {
    String normal = text.strip().toLowerCase(Locale.ROOT);
    Matcher part = PART.matcher(normal);
    double nanos = 0;
    int end = 0;
    while (part.find()) {
      nanos += Double.parseDouble(part.group(1)) * unit(part.group(2)).toNanos(1);
      end = part.end();
    }
    return end == 0 || end < normal.length() || nanos > (double) LONGEST.toNanos()
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(Math.round(nanos)));
  }

  /** The two largest units, such as {@code 2m 05s}. */
  public static String format(Duration duration) {
    if (duration.toHours() > 0) {
      return String.format(Locale.ROOT, "%dh %02dm", duration.toHours(), duration.toMinutesPart());
    }
    if (duration.toMinutes() > 0) {
      return String.format(
          Locale.ROOT, "%dm %02ds", duration.toMinutes(), duration.toSecondsPart());
    }
    return duration.toSeconds() > 0 || duration.isZero()
        ? duration.toSeconds() + "s"
        : duration.toMillis() + "ms";
  }

  private static TimeUnit unit(String name) {
    return switch (name) {
      case "us" -> TimeUnit.MICROSECONDS;
      case "ms" -> TimeUnit.MILLISECONDS;
      case "s", "sec" -> TimeUnit.SECONDS;
      case "m", "min" -> TimeUnit.MINUTES;
      case "h" -> TimeUnit.HOURS;
      default -> TimeUnit.DAYS;
    };
  }
}
