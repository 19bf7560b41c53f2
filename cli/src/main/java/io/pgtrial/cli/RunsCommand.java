package io.pgtrial.cli;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.Page;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.report.Terminal;
import io.pgtrial.report.TextTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "runs", description = "List runs, newest first.")
final class RunsCommand implements Callable<Integer> {

  @Mixin private ServerOption server = new ServerOption();

  @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Only runs with this label.")
  private Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--status",
      paramLabel = "STATUS",
      description = "One of ${COMPLETION-CANDIDATES}.")
  private @Nullable RunStatus status;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "A date, an instant, or an age such as 7d.")
  private @Nullable String since;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "How many, up to 1000. Default: ${DEFAULT-VALUE}.")
  private int limit = 20;

  @Mixin private JsonOption json = new JsonOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Map.Entry<String, String>> query =
        new ArrayList<>(List.of(Map.entry("limit", String.valueOf(limit))));
    labels.forEach((key, value) -> query.add(Map.entry("label", key + ":" + value)));
    if (status != null) {
      query.add(Map.entry("status", status.toString()));
    }
    if (since != null) {
      query.add(Map.entry("since", since));
    }
    Page<Run> page = server.call(service -> service.runs(query));
    json.print(page, RunsCommand::describe);
    return 0;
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
