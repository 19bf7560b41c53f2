package io.pgtrial.cli;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.run.Recomparison;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.report.Charts;
import io.pgtrial.report.Outline;
import io.pgtrial.report.PlainText;
import io.pgtrial.report.RunOutline;
import io.pgtrial.report.Terminal;
import io.pgtrial.report.TextTable;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** The commands that list, show, compare and end runs. */
final class RunCommands {
  private static final Duration CANCEL_WAIT = Duration.ofSeconds(20);

  private RunCommands() {}

  @Command(name = "runs", description = "List runs, newest first.")
  static void runs(
      @Mixin ServerOption server,
      @Option(
              names = "--label",
              paramLabel = "KEY=VALUE",
              description = "Only runs with this label.")
          @Nullable Map<String, String> labels,
      @Option(
              names = "--status",
              paramLabel = "STATUS",
              description = "One of ${COMPLETION-CANDIDATES}.")
          @Nullable RunStatus status,
      @Option(
              names = "--since",
              paramLabel = "WHEN",
              description = "A date, an instant, or an age such as 7d.")
          @Nullable String since,
      @Option(
              names = "--limit",
              paramLabel = "N",
              defaultValue = "20",
              description = "How many, up to 1000. Default: ${DEFAULT-VALUE}.")
          int limit,
      @Mixin JsonOption json) {
    Filter filter =
        new Filter().by("limit", limit).byLabels(labels).by("status", status).by("since", since);
    json.print(server.call(service -> service.runs(filter.parameters())), RunCommands::describe);
  }

  @Command(name = "show", description = "Print a run's report.")
  static void show(
      @Parameters(paramLabel = "ID", description = "The run.") String id,
      @Mixin ServerOption server,
      @Mixin ReportFiles files,
      @Option(names = "--json", description = "Print the JSON report.") boolean json) {
    files.prepare();
    print(server.call(service -> fetch(service, id, files)), json);
  }

  @Command(
      name = "compare",
      description = "Compare a run's variants with another baseline, or a run with an earlier one.",
      customSynopsis = {
        "pgtrial compare RUN --baseline VARIANT",
        "       pgtrial compare RUN_A RUN_B"
      })
  static void compare(
      @Parameters(
              arity = "1..2",
              paramLabel = "RUN",
              description = "Of two, the first is the baseline, and the comparison is unpaired.")
          List<String> runs,
      @Option(
              names = "--baseline",
              paramLabel = "VARIANT",
              description = "The variant to compare the others with.")
          @Nullable String baseline,
      @Mixin JsonOption json,
      @Mixin ServerOption server) {
    if ((runs.size() == 1) == (baseline == null)) {
      throw Failure.usage("give one run with --baseline, or two runs without it");
    }
    Recomparison compared =
        server.call(
            service ->
                baseline == null
                    ? service.compareRuns(runs.getFirst(), runs.getLast())
                    : service.compareWithin(runs.getFirst(), baseline));
    json.print(compared, each -> PlainText.of(RunOutline.of(each)));
  }

  @Command(name = "cancel", description = "Cancel a run. The trials that it has finished are kept.")
  static void cancel(
      @Parameters(paramLabel = "ID", description = "The run.") String id,
      @Mixin ServerOption server) {
    Run run = server.call(service -> cancelAndWait(service, id));
    String state =
        switch (run.status()) {
          case CANCELLED -> "is cancelled";
          case COMPLETED, FAILED -> "had already ended: " + run.status();
          case QUEUED, RUNNING -> "ends when its agent answers or its lease runs out";
        };
    System.out.println("Run " + run.id() + " " + state + ".");
  }

  @Command(
      name = "delete",
      description =
          "Remove an ended run for good, with its plan, its results and its points of history.")
  static void delete(
      @Parameters(paramLabel = "ID", description = "The run.") String id,
      @Mixin ServerOption server) {
    server.send(service -> service.delete(id));
    System.out.println("Run " + id + " is deleted.");
  }

  /** Asks for the run to stop, and waits a while for its agent to do so. */
  static Run cancelAndWait(ServiceClient service, String id) {
    service.cancel(id);
    return service.run(id, CANCEL_WAIT);
  }

  /** Writes the report's files, and returns its JSON. */
  static JsonNode fetch(ServiceClient service, String id, ReportFiles files) throws IOException {
    files.write(service, id);
    return service.report(id);
  }

  static void print(JsonNode report, boolean json) {
    if (json) {
      System.out.println(Terminal.printableJson(Json.pretty(report)));
    } else {
      Report whole = Json.MAPPER.treeToValue(report, Report.class);
      System.out.print(PlainText.of(RunOutline.of(whole, Outline.Medium.TERMINAL, Charts.NONE)));
    }
  }

  private static String describe(Page<Run> page) {
    if (page.items().isEmpty()) {
      return "No runs.\n";
    }
    TextTable table =
        new TextTable("id", "name", "status", "outcome", "trials", "submitted", "by", "labels");
    for (Run run : page.items()) {
      table.add(
          run.id().toString(),
          run.name(),
          run.status().toString(),
          Objects.toString(run.outcome(), ""),
          run.progress().trialsDone() + "/" + run.progress().trialsTotal(),
          TextTable.time(run.submittedAt()),
          run.submittedBy(),
          TextTable.pairs(run.labels()));
    }
    String waiting =
        page.items().stream()
            .filter(run -> run.status() == RunStatus.QUEUED)
            .map(run -> Terminal.printable(run.id() + " is " + run.progress().activity()) + "\n")
            .collect(joining());
    return table
        + waiting
        + (page.nextCursor() == null ? "" : "There are older runs; raise --limit.\n");
  }
}
