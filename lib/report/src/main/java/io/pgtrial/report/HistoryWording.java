package io.pgtrial.report;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Metric;
import io.pgtrial.api.history.History;
import io.pgtrial.api.run.ScenarioName;
import java.util.Objects;
import java.util.stream.Stream;

/** A series in words. */
public final class HistoryWording {
  private HistoryWording() {}

  public static String title(History series) {
    return "%s: %s, %s on %s%s%s%s"
        .formatted(
            series.plan(),
            ScenarioName.title(series.workload(), series.scenario()),
            series.variant(),
            series.host(),
            series.datasetVersion() == null ? "" : ", data " + series.datasetVersion(),
            series.interleaved() ? ", interleaved" : "",
            series.emulated() == null ? "" : ", emulating " + series.emulated());
  }

  public static String describe(Metric metric, History.Change change) {
    boolean higher = change.after() > change.before();
    return "%s %s (%s), from %s to %s; %s"
        .formatted(
            Figures.share(Math.abs(change.after() / change.before() - 1)),
            higher ? "higher" : "lower",
            higher == metric.higherIsBetter() ? "better" : "worse",
            Figures.value(metric, change.before()),
            Figures.value(metric, change.after()),
            change.detail() == null ? change.cause() : "along with " + change.detail());
  }

  /** All that there is to say about a point, apart from its value. */
  public static String remarks(Metric metric, History.Point point) {
    return Stream.of(
            point.change() == null ? null : "change: " + describe(metric, point.change()),
            point.excluded() ? "excluded" : null,
            point.held() && !point.excluded() ? "past its gate's limit, and not accepted" : null,
            point.acceptedBy() == null ? null : "accepted by " + point.acceptedBy(),
            point.imported() ? "imported" : null,
            point.annotation())
        .filter(Objects::nonNull)
        .collect(joining("; "));
  }
}
