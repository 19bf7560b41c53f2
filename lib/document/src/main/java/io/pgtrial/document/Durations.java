package io.pgtrial.document;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write and read them. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\G\\h*(\\d[\\d_.,]{0,20})\\h*([a-z]++)");

  private static final int MAX_LENGTH = 100;
  private static final Duration LONGEST = Duration.ofDays(365);

  private Durations() {}

  /** Reads {@code 500ms}, {@code 30 s}, {@code 2min} or {@code 1h30m}, of up to a year. */
  public static Optional<Duration> parse(String text) {
    String normal = text.strip().toLowerCase(Locale.ROOT);
    Matcher part = PART.matcher(normal);
    double nanos = 0;
    int end = 0;
    while (end < MAX_LENGTH && part.find()) {
      Optional<BigDecimal> amount = Decimals.parse(part.group(1));
      Optional<TimeUnit> unit = unit(part.group(2));
      if (amount.isEmpty() || unit.isEmpty()) {
        return Optional.empty();
      }
      nanos += amount.get().doubleValue() * (double) unit.get().toNanos(1);
      end = part.end();
    }
    return end == 0 || end < normal.length() || nanos > (double) LONGEST.toNanos()
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(Math.round(nanos)));
  }

  /** Writes a duration in its two largest units, such as {@code 2m 05s}. */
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

  private static Optional<TimeUnit> unit(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "us", "microsecond", "microseconds" -> TimeUnit.MICROSECONDS;
          case "ms", "millisecond", "milliseconds" -> TimeUnit.MILLISECONDS;
          case "s", "sec", "secs", "second", "seconds" -> TimeUnit.SECONDS;
          case "m", "min", "mins", "minute", "minutes" -> TimeUnit.MINUTES;
          case "h", "hr", "hrs", "hour", "hours" -> TimeUnit.HOURS;
          case "d", "day", "days" -> TimeUnit.DAYS;
          default -> null;
        });
  }
}
