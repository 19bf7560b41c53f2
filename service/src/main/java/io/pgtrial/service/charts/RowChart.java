package io.pgtrial.service.charts;

import io.pgtrial.report.Block;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A chart with a row of marks for each name. The names are HTML beside the marks, so that long ones
 * wrap.
 *
 * @param band shaded in every row, with a line through its middle value
 * @param legend the names of the colours, where they are not the rows'
 */
public record RowChart(
    String title, Axis axis, @Nullable Band band, List<Row> rows, List<Key> legend)
    implements Block.Chart {
  public record Band(double from, double middle, double to) {}

  /** The note is the row's figures in words, so that nothing is told by the picture alone. */
  public record Row(Key key, List<Span> spans, List<Dot> dots, String note) {}

  /** A thin span is drawn as an interval, and any other as part of a bar. */
  public record Span(double from, double to, String colour, boolean thin, String title) {
    public static Span bar(double from, double to, Key key, String title) {
      return new Span(from, to, key.colour(), false, title);
    }
  }

  /** A faint dot is one of many observations, and any other is an estimate. */
  public record Dot(double value, boolean faint, String title) {}
}
