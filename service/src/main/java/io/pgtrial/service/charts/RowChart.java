package io.pgtrial.service.charts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of marks for each of some named things. The names are HTML beside the marks, so that long
 * ones wrap.
 *
 * @param band shaded in every row, with a line through its middle value
 * @param legend the names of the colours, where they are not the rows'
 */
public record RowChart(
    String title, Axis axis, @Nullable Band band, List<Row> rows, List<Key> legend) {
  public record Band(double from, double middle, double to) {}

  /** The note is the row's figures in words, so that nothing is told by the picture alone. */
  public record Row(Key key, List<Span> spans, List<Dot> dots, String note) {}

  /** An interval if thin, and otherwise part of a bar. */
  public record Span(double from, double to, String colour, boolean thin, String title) {}

  /** One of many observations if faint, and otherwise an estimate. */
  public record Dot(double value, boolean faint, String title) {}
}
