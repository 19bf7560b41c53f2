package io.pgtrial.service.charts;

import static java.util.stream.Collectors.joining;

import io.pgtrial.report.Block;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lines and points on two axes. */
public record LineChart(String title, Axis x, Axis y, List<Line> lines, List<Rule> rules)
    implements Block.Chart {
  public enum Style {
    MEASURED,
    /** A fit or a forecast: a line with no points. */
    COMPUTED,
    /** A dotted line, for the part of a fit that lies outside the measured range. */
    EXTRAPOLATED,
    /** Points with no line. */
    POINTS
  }

  /** A hollow point is one that does not count. A point may link to a page. */
  public record Point(double x, double y, boolean hollow, String title, @Nullable String link) {
    public static Point at(double x, double y, String title) {
      return new Point(x, y, false, title, null);
    }
  }

  public record Line(Key key, Style style, List<Point> points) {}

  /** A labelled line across the chart, at a value of the y axis or else of the x axis. */
  public record Rule(boolean horizontal, double value, String label) {}

  /** Returns a line's SVG points, in a box of 100 by 100. */
  public String polyline(Line line) {
    return line.points().stream()
        .map(point -> x.position(point.x()) + "," + (float) (100 - y.position(point.y())))
        .collect(joining(" "));
  }

  public List<Key> legend() {
    return lines.stream().map(Line::key).distinct().toList();
  }
}
