package io.pgtrial.cli;

import io.pgtrial.api.Json;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.history.Import;
import io.pgtrial.cli.local.Lifetime;
import io.pgtrial.cli.local.Session;
import io.pgtrial.report.Figures;
import io.pgtrial.report.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Keep the text output of pgbench as history. Importing it again adds nothing.")
final class ImportCommand implements Callable<Integer> {
  private static final int MAX_FILE_BYTES = 32 << 20;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Each becomes one run; - is standard input.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Stands for the plan's name in history. Default: pgbench.")
  private @Nullable String name;

  @Option(names = "--workload", paramLabel = "NAME", description = "Default: the script's name.")
  private @Nullable String workload;

  @Option(
      names = "--variant",
      paramLabel = "NAME",
      description = "Default: pg and the server's major version, if the text has it.")
  private @Nullable String variant;

  @Option(names = "--host", paramLabel = "NAME", description = "Default: unknown.")
  private @Nullable String host;

  @Option(
      names = "--date",
      paramLabel = "DATE",
      description = "When it was measured. Default: when the file was last changed.")
  private @Nullable LocalDate date;

  @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Add a label to each run.")
  private Map<String, String> labels = new LinkedHashMap<>();

  @Option(names = "--json", description = "Print JSON, by file.")
  private boolean json;

  @Mixin private ServerOption server = new ServerOption();

  /** A file that cannot be used does not keep the others from being imported. */
  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, Import.Result> results = new LinkedHashMap<>();
    int exitCode = 0;
    try (Session session = server.open(Lifetime.ONE_COMMAND)) {
      ServiceClient service = session.address().client();
      for (Path file : files) {
        try {
          Import.Result result =
              service.importRuns(
                  new Import(read(file), name, labels, workload, variant, host, measuredAt(file)));
          results.put(file.toString(), result);
          report(file, result);
        } catch (IOException e) {
          exitCode = complain(UserFiles.whyUnreadable(file, e));
        } catch (ServiceException e) {
          if (e.status() != 400 && e.status() != 413) {
            throw e;
          }
          exitCode = complain(file + ": " + e.getMessage());
        }
      }
    }
    if (json) {
      System.out.println(Json.pretty(results));
    }
    return exitCode;
  }

  private void report(Path file, Import.Result result) {
    result
        .warnings()
        .forEach(warning -> System.err.println(Terminal.printable(file + ": " + warning)));
    if (!json) {
      String run = result.runId() == null ? "" : " as run " + result.runId();
      String known = result.known() == 0 ? "" : "; " + result.known() + " already there";
      String added = Figures.count(result.added(), "trial") + " added";
      System.out.println(Terminal.printable(file + ": " + added + run + known));
    }
  }

  private static int complain(String message) {
    System.err.println("pgtrial: " + Terminal.printable(message));
    return Failure.USAGE;
  }

  /** A file may be larger than a request, since its progress lines are not sent. */
  private static String read(Path file) throws IOException {
    try (InputStream content = UserFiles.open(file)) {
      byte[] bytes = content.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new IOException(
            "it has more than "
                + (MAX_FILE_BYTES >> 20)
                + " MiB; split it, or leave its progress lines out");
      }
      return Import.textOf(bytes);
    }
  }

  private @Nullable Instant measuredAt(Path file) throws IOException {
    if (date != null) {
      return date.atTime(LocalTime.NOON).atZone(ZoneId.systemDefault()).toInstant();
    }
    return file.toString().equals("-") ? null : Files.getLastModifiedTime(file).toInstant();
  }
}
