package io.pgtrial.cli;

import io.pgtrial.api.Json;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.run.Report;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.Session;
import io.pgtrial.report.Charts;
import io.pgtrial.report.Outline;
import io.pgtrial.report.PlainText;
import io.pgtrial.report.RunOutline;
import io.pgtrial.report.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "show", description = "Print a run's report.")
final class ShowCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", description = "The run.")
  private String id = "";

  @Mixin private ServerOption server = new ServerOption();

  @Mixin private ReportFiles files = new ReportFiles();

  @Option(names = "--json", description = "Print the JSON report.")
  private boolean json;

  @Override
  public Integer call() throws IOException, InterruptedException {
    files.prepare();
    try (Session session = server.open(Lifetime.ONE_COMMAND)) {
      print(fetch(session.address().client(), id, files), json);
    }
    return 0;
  }

  /** Writes the report's files, and returns its JSON. */
  static JsonNode fetch(ServiceClient service, String id, ReportFiles files) throws IOException {
    files.write(service, id);
    return service.report(id);
  }

  static void print(JsonNode report, boolean json) {
    System.out.print(
        json
            ? Terminal.printableJson(Json.pretty(report)) + "\n"
            : PlainText.of(
                RunOutline.of(
                    Json.MAPPER.treeToValue(report, Report.class),
                    Outline.Medium.TERMINAL,
                    Charts.NONE)));
  }
}
