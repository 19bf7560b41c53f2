package io.pgtrial.document;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates as people and spreadsheets write them. */
final class Dates {
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})[-/](\\d{1,2})(?:[-/](\\d{1,2})(?:[T ]0?0:00(?::00)?Z?)?)?");
  private static final String NAMED_MONTH = "[d MMMM uuuu][d MMM uuuu][MMMM d uuuu][MMM d uuuu]";
  private static final List<String> FORMATS =
      List.of("uuuu/M/d", "d.M.uuuu", "d/M/uuuu", "M/d/uuuu", NAMED_MONTH);

  private Dates() {}

  /**
   * Reads {@code 2026-12-01}, {@code 2026-12}, {@code 1.12.2026}, {@code 3 Nov 2026}, and slashes
   * if only one order can be meant.
   */
  static Optional<LocalDate> parse(String text) {
    Matcher parts = YEAR_FIRST.matcher(text.strip());
    String date =
        parts.matches()
            ? parts.group(1) + "/" + parts.group(2) + "/" + requireNonNullElse(parts.group(3), "1")
            : text.strip().replaceAll("[-,\\s]+", " ");
    List<LocalDate> meant =
        FORMATS.stream().flatMap(format -> parse(date, format).stream()).distinct().toList();
    return meant.size() == 1 ? Optional.of(meant.getFirst()) : Optional.empty();
  }

  private static Optional<LocalDate> parse(String date, String format) {
    DateTimeFormatter formatter =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(format)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
    try {
      return Optional.of(LocalDate.parse(date, formatter));
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }
}
