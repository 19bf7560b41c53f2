package io.pgtrial.service.history;

import io.pgtrial.api.Page;
import io.pgtrial.api.history.History;
import io.pgtrial.report.Figures;
import io.pgtrial.report.HistoryWording;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.charts.Axis;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.charts.LineChart;
import io.pgtrial.service.charts.LineChart.Point;
import io.pgtrial.service.charts.LineChart.Style;
import io.pgtrial.service.charts.Plot;
import io.pgtrial.service.html.Frame;
import io.pgtrial.service.html.Html;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.requests.Parameters;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public record HistoryPages(Histories histories, Acceptances acceptances) {
  private static final int SERIES_ON_A_PAGE = 20;
  public static final int POINTS = 200;
  private static final int DATES_ON_THE_AXIS = 3;

  /** The page's model. The filter's fields are kept as they were typed. */
  public record Listing(List<String> plans, String plan, String label, Page<History> series) {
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

  @GetMapping("/history")
  ResponseEntity<String> list(
      @RequestParam(defaultValue = "") String plan,
      @RequestParam(defaultValue = "") String label,
      @RequestParam @Nullable String cursor) {
    Map<String, String> labels = Parameters.typedLabels(label);
    var filter =
        new Histories.Filter(plan.isEmpty() ? null : plan, null, null, null, null, labels, POINTS);
    Page<History> series = histories.list(filter, Paging.of(cursor, SERIES_ON_A_PAGE));
    return Html.page("history", "History", new Listing(histories.plans(), plan, label, series));
  }

  @PostMapping("/runs/{id}/acceptance")
  ResponseEntity<String> accept(
      @AuthenticationPrincipal Caller caller,
      @PathVariable UUID id,
      @RequestParam boolean accepted,
      @RequestParam(defaultValue = "") String plan) {
    if (accepted) {
      acceptances.accept(id, caller);
    } else {
      acceptances.withdraw(id, caller);
    }
    return Html.seeOther(Frame.pathWith("/history", "plan", plan));
  }
}
