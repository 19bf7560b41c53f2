package io.pgtrial.service.history;

import io.pgtrial.api.Page;
import io.pgtrial.api.history.History;
import io.pgtrial.report.Figures;
import io.pgtrial.report.HistoryWording;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.LineChart;
import io.pgtrial.service.charts.LineChart.Point;
import io.pgtrial.service.charts.LineChart.Style;
import io.pgtrial.service.charts.Plot;
import io.pgtrial.service.html.Frame;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** The model of the page of history. The filter's fields are kept as they were typed. */
public record HistoryListing(List<String> plans, String plan, String label, Page<History> series) {
  public static final int POINTS = 200;
  private static final int DATES_ON_THE_AXIS = 3;

  /** Points are evenly spaced, since runs come in bursts. */
  public LineChart chart(History history) {
    Plot plot = new Plot();
    List<Point> drawn = new ArrayList<>();
    List<String> dates = new ArrayList<>();
    for (History.Point point : history.points()) {
      if (point.change() != null) {
        plot.ruleAtX(drawn.size() - 0.5, point.change().cause().toString());
      }
      String value = Figures.value(history.metric(), point.value());
      String remarks = HistoryWording.remarks(history.metric(), point);
      String title = Frame.time(point.measuredAt()) + ": " + value + " " + remarks;
      String link = Frame.link("/runs/" + point.runId());
      drawn.add(new Point(drawn.size(), point.value(), point.excluded(), title, link));
      dates.add(LocalDate.ofInstant(point.measuredAt(), ZoneOffset.UTC).toString());
    }
    List<String> variants = series.items().stream().map(History::variant).distinct().toList();
    Key key = Key.numbered(history.variant(), variants.indexOf(history.variant()));
    plot.line(key, Style.COMPUTED, drawn.stream().filter(point -> !point.hollow()).toList());
    plot.line(key, Style.POINTS, drawn);
    return plot.chart(
        HistoryWording.title(history),
        Axis.ofLabels("runs, in order", dates, DATES_ON_THE_AXIS),
        Axis.fromZero(Figures.unit(history.metric()), plot.ys()));
  }
}
