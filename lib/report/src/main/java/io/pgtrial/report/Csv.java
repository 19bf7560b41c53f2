package io.pgtrial.report;

import io.pgtrial.api.internal.Texts;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/** Writes CSV in which no cell can become a spreadsheet's formula. Null is an empty cell. */
public final class Csv {
  private static final CSVFormat FORMAT =
      CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();

  /**
   * Matches a cell that a spreadsheet would evaluate as a formula. A plain number does not count.
   */
  private static final Pattern FORMULA =
      Pattern.compile("(?s)(?![-+]?[\\d.]+([eE][-+]?\\d+)?$)\\s*[-=+@＝＋－＠\\t\\r].*");

  /** Matches where a formula would begin if a spreadsheet took semicolons as the separator. */
  private static final Pattern AFTER_SEMICOLON = Pattern.compile("(?<=;)(?=[\\s\"]*+[-=+@＝＋－＠])");

  private Csv() {}

  /** Writes one record, with its line ending. */
  public static String line(Stream<?> cells) {
    return FORMAT.format(cells.map(Csv::text).toArray()) + "\n";
  }

  public static String line(@Nullable Object... cells) {
    return line(Arrays.stream(cells));
  }

  private static String text(@Nullable Object cell) {
    String text =
        cell instanceof Double number && Double.isFinite(number)
            ? Figures.plain(number)
            : Texts.visible(Objects.toString(cell, ""));
    return (FORMULA.matcher(text).matches() ? "'" : "")
        + AFTER_SEMICOLON.matcher(text).replaceAll("'");
  }
}
