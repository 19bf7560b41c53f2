package io.pgtrial.cli;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.history.History;
import io.pgtrial.report.Figures;
import io.pgtrial.report.HistoryWording;
import io.pgtrial.report.Terminal;
import io.pgtrial.report.TextTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "history",
    description = "Show each series of results over time, with its change points.")
final class HistoryCommand implements Callable<Integer> {
  private static final String LEVELS = "▁▂▃▄▅▆▇█";
  private static final int TREND_POINTS = 60;

  @Parameters(arity = "0..1", paramLabel = "PLAN", description = "A plan's name. Default: all.")
  private @Nullable String plan;

  @Option(names = "--workload", paramLabel = "NAME", description = "Only this workload.")
  private @Nullable String workload;

  @Option(names = "--scenario", paramLabel = "NAME", description = "Only this scenario.")
  private @Nullable String scenario;

  @Option(names = "--variant", paramLabel = "NAME", description = "Only this variant.")
  private @Nullable String variant;

  @Option(names = "--host", paramLabel = "NAME", description = "Only this host.")
  private @Nullable String host;

  @Option(
      names = "--label",
      paramLabel = "KEY=VALUE",
      description = "Only runs with this label, such as branch=main.")
  private Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--points",
      paramLabel = "N",
      description = "How many of each series' latest. Default: ${DEFAULT-VALUE}.")
  private int points = 100;

  @Mixin private JsonOption json = new JsonOption();

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Map.Entry<String, String>> query =
        new ArrayList<>(List.of(Map.entry("points", String.valueOf(points))));
    BiConsumer<String, @Nullable String> add =
        (name, value) ->
            Optional.ofNullable(value).ifPresent(given -> query.add(Map.entry(name, given)));
    add.accept("plan", plan);
    add.accept("workload", workload);
    add.accept("scenario", scenario);
    add.accept("variant", variant);
    add.accept("host", host);
    labels.forEach((key, value) -> add.accept("label", key + ":" + value));
    List<History> found = server.call(service -> service.history(query));
    json.print(found, series -> Terminal.printable(describe(series)));
    return 0;
  }

  /**
   * One series is shown point by point. Of several, only the latest point and those with a remark
   * are.
   */
  private static String describe(List<History> found) {
    if (found.isEmpty()) {
      return "No series. Each completed run adds a point to the series of its plan's name.\n";
    }
    StringJoiner text = new StringJoiner("\n");
    for (History series : found) {
      TextTable table =
          new TextTable("measured", series.metric().toString(), "run", "labels", "").alignRight(1);
      for (History.Point point : series.points()) {
        if (found.size() == 1
            || point.change() != null
            || point.annotation() != null
            || point.held()
            || point.acceptedBy() != null
            || point.equals(series.points().getLast())) {
          table.add(
              TextTable.time(point.measuredAt()),
              Figures.value(series.metric(), point.value()),
              point.runId().toString(),
              TextTable.pairs(point.labels()),
              HistoryWording.remarks(series.metric(), point));
        }
      }
      text.add(
          "%s%n  %s  %s%n%s"
              .formatted(
                  HistoryWording.title(series),
                  trend(series),
                  Figures.count(series.points().size(), "point"),
                  table.toString().indent(2)));
    }
    return text.toString();
  }

  /** The scale spans at least 20%, so that a flat series looks flat. */
  private static String trend(History series) {
    List<Double> values =
        series.points().reversed().stream()
            .filter(point -> !point.excluded())
            .limit(TREND_POINTS)
            .map(History.Point::value)
            .toList()
            .reversed();
    DoubleSummaryStatistics range =
        values.stream().mapToDouble(Double::doubleValue).summaryStatistics();
    double span = Math.max(range.getMax() - range.getMin(), 0.2 * range.getMin());
    return values.stream()
        .map(
            value ->
                String.valueOf(
                    LEVELS.charAt(
                        (int) Math.round((value - range.getMin()) / span * (LEVELS.length() - 1)))))
        .collect(joining());
  }
}
