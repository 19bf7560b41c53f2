package io.pgtrial.service.charts;

import io.pgtrial.service.charts.LineChart.Line;
import io.pgtrial.service.charts.LineChart.Point;
import io.pgtrial.service.charts.LineChart.Rule;
import io.pgtrial.service.charts.LineChart.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Gathers the lines and rules of a {@link LineChart}, whose axes can then be fitted to them. */
public final class Plot {
  private final List<Line> lines = new ArrayList<>();
  private final List<Rule> rules = new ArrayList<>();

  public void line(Key key, Style style, List<Point> points) {
    lines.add(new Line(key, style, points));
  }

  public void ruleAtY(double y, String label) {
    rules.add(new Rule(true, y, label));
  }

  public void ruleAtX(double x, String label) {
    rules.add(new Rule(false, x, label));
  }

  public List<Line> lines() {
    return lines;
  }

  public DoubleStream xs() {
    return points().mapToDouble(Point::x);
  }

  /** The heights of the points and of the rules. */
  public DoubleStream ys() {
    return DoubleStream.concat(
        points().mapToDouble(Point::y),
        rules.stream().filter(Rule::horizontal).mapToDouble(Rule::value));
  }

  public LineChart chart(String title, Axis x, Axis y) {
    return new LineChart(title, x, y, lines, rules);
  }

  private Stream<Point> points() {
    return lines.stream().flatMap(line -> line.points().stream());
  }
}
