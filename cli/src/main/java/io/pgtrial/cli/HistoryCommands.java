package io.pgtrial.cli;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.history.History;
import io.pgtrial.api.run.Annotation;
import io.pgtrial.api.run.Run;
import io.pgtrial.report.Figures;
import io.pgtrial.report.HistoryWording;
import io.pgtrial.report.Terminal;
import io.pgtrial.report.TextTable;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that show history, and say how a run counts in it. */
final class HistoryCommands {
  private static final String LEVELS = "▁▂▃▄▅▆▇█";
  private static final int TREND_POINTS = 60;

  static final class Exclusion {
    @Option(names = "--exclude", description = "Leave the run out of change points and capacity.")
    boolean exclude;

    @Option(names = "--include", description = "Undo --exclude.")
    boolean include;
  }

  private HistoryCommands() {}

  @Command(
      name = "history",
      description = "Show each series of results over time, with its change points.")
  static void history(
      @Parameters(arity = "0..1", paramLabel = "PLAN", description = "A plan's name. Default: all.")
          @Nullable String plan,
      @Option(names = "--workload", paramLabel = "NAME", description = "Only this workload.")
          @Nullable String workload,
      @Option(names = "--scenario", paramLabel = "NAME", description = "Only this scenario.")
          @Nullable String scenario,
      @Option(names = "--variant", paramLabel = "NAME", description = "Only this variant.")
          @Nullable String variant,
      @Option(names = "--host", paramLabel = "NAME", description = "Only this host.")
          @Nullable String host,
      @Option(
              names = "--label",
              paramLabel = "KEY=VALUE",
              description = "Only runs with this label, such as branch=main.")
          @Nullable Map<String, String> labels,
      @Option(
              names = "--points",
              paramLabel = "N",
              defaultValue = "100",
              description = "How many of each series' latest. Default: ${DEFAULT-VALUE}.")
          int points,
      @Mixin JsonOption json,
      @Mixin ServerOption server) {
    Filter filter =
        new Filter()
            .by("points", points)
            .by("plan", plan)
            .by("workload", workload)
            .by("scenario", scenario)
            .by("variant", variant)
            .by("host", host)
            .byLabels(labels);
    List<History> found = server.call(service -> service.history(filter.parameters()));
    json.print(found, series -> Terminal.printable(describe(series)));
  }

  @Command(
      name = "annotate",
      description =
          "Say something about a run, or keep it out of history and capacity without deleting it.")
  static void annotate(
      @Parameters(index = "0", paramLabel = "ID", description = "The run.") String id,
      @Parameters(
              index = "1",
              arity = "0..1",
              paramLabel = "TEXT",
              description = "Replaces any earlier one; '' removes it.")
          @Nullable String text,
      @ArgGroup @Nullable Exclusion exclusion,
      @Mixin ServerOption server) {
    if (text == null && exclusion == null) {
      throw Failure.usage("give a text, --exclude or --include");
    }
    Annotation annotation = new Annotation(text, exclusion == null ? null : exclusion.exclude);
    Run run = server.call(service -> service.annotate(id, annotation));
    String state = run.excluded() ? "excluded" : "included";
    String remark = run.annotation() == null ? "." : ": " + run.annotation();
    System.out.println(Terminal.printable("Run " + run.id() + " is " + state + remark));
  }

  @Command(
      name = "accept",
      description = "Make a run that failed against its history the new normal for later runs.")
  static void accept(
      @Parameters(paramLabel = "ID", description = "The run.") String id,
      @Option(names = "--undo", description = "Withdraw the acceptance.") boolean undo,
      @Mixin ServerOption server) {
    if (undo) {
      server.send(service -> service.withdrawAcceptance(id));
      System.out.println("Run " + id + " is not accepted.");
    } else {
      UUID run = server.call(service -> service.accept(id)).runId();
      System.out.println("Run " + run + " is accepted. Later runs are judged against its level.");
    }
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
      String summary = trend(series) + "  " + Figures.count(series.points().size(), "point");
      text.add(HistoryWording.title(series) + "\n" + (summary + "\n" + table).indent(2));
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
        .map(value -> (int) Math.round((value - range.getMin()) / span * (LEVELS.length() - 1)))
        .map(level -> LEVELS.substring(level, level + 1))
        .collect(joining());
  }
}
