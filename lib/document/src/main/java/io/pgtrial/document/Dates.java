package io.pgtrial.document;

import static java.lang.Integer.parseInt;
import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Dates as people and spreadsheets write them. */
final class Dates {
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})[-/](\\d{1,2})(?:[-/](\\d{1,2})(?:[T ]0?0:00(?::00)?Z?)?)?");
  private static final Pattern YEAR_LAST = Pattern.compile("(\\d{1,2})([./])(\\d{1,2})\\2(\\d{4})");

  private static final DateTimeFormatter NAMED_MONTH =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[d MMMM uuuu][d MMM uuuu][MMMM d uuuu][MMM d uuuu]")
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);

  private Dates() {}

  /**
   * Reads {@code 2026-12-01}, {@code 2026-12}, {@code 1.12.2026}, {@code 3 Nov 2026}, and slashes
   * if only one order can be meant.
   */
  static Optional<LocalDate> parse(String text) {
    Matcher yearFirst = YEAR_FIRST.matcher(text.strip());
    if (yearFirst.matches()) {
      return date(
          yearFirst.group(1), yearFirst.group(2), requireNonNullElse(yearFirst.group(3), "1"));
    }
    Matcher yearLast = YEAR_LAST.matcher(text.strip());
    if (!yearLast.matches()) {
      return valid(() -> LocalDate.parse(text.strip().replaceAll("[-,\\s]+", " "), NAMED_MONTH));
    }
    Optional<LocalDate> dayFirst = date(yearLast.group(4), yearLast.group(3), yearLast.group(1));
    Optional<LocalDate> monthFirst =
        yearLast.group(2).equals("/")
            ? date(yearLast.group(4), yearLast.group(1), yearLast.group(3))
            : Optional.empty();
    List<LocalDate> meant =
        Stream.concat(dayFirst.stream(), monthFirst.stream()).distinct().toList();
    return meant.size() == 1 ? Optional.of(meant.getFirst()) : Optional.empty();
  }

  private static Optional<LocalDate> date(String year, String month, String day) {
    return valid(() -> LocalDate.of(parseInt(year), parseInt(month), parseInt(day)));
  }

  private static Optional<LocalDate> valid(Supplier<LocalDate> date) {
    try {
      return Optional.of(date.get());
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }
}
