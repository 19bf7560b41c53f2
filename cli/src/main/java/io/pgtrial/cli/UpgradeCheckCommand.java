package io.pgtrial.cli;

import io.pgtrial.document.InvalidDocument;
import io.pgtrial.launch.ConfigAdditions;
import io.pgtrial.traffic.Capture;
import io.pgtrial.traffic.CapturedPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "upgrade-check",
    description =
        "Run the statements of a log on a dump, and say what an upgrade breaks, changes or slows down.",
    footer =
        "%nIt exits with 1 if a statement is broken, answers differently or is shown to be over 25%% slower, and with 3 if it cannot tell or has compared too few of the calls.")
final class UpgradeCheckCommand implements Callable<Integer> {
  private static final String DATASET = "app";

  @Option(
      names = "--dump",
      paramLabel = "FILE",
      required = true,
      description = "In any of pg_dump's formats, or a data directory.")
  private Path dump = Path.of("");

  @Option(
      names = "--log",
      paramLabel = "FILE",
      required = true,
      arity = "1..*",
      description = "The server's logs, as for capture.")
  private List<Path> logs = new ArrayList<>();

  @Option(
      names = "--globals",
      paramLabel = "FILE",
      description = "The roles, from pg_dumpall --globals-only --no-role-passwords.")
  private @Nullable Path globals;

  @Option(
      names = "--conf",
      paramLabel = "FILE",
      description = "The postgresql.conf for both versions.")
  private @Nullable Path conf;

  @Mixin private CaptureOptions capture = new CaptureOptions();
  @Mixin private ShowValuesOption values = new ShowValuesOption();
  @Mixin private Submitter submitter = new Submitter();

  @Override
  public Integer call() throws IOException, InterruptedException {
    submitter.files.removeEarlier();
    Map<String, String> dumps = ConfigOptions.existing("--dump", Map.of(DATASET, dump), "");
    Map<String, String> roles =
        ConfigOptions.existing(
            "--globals", globals == null ? Map.of() : Map.of(DATASET, globals), "");
    Capture.Result captured = capture.read(logs);
    CapturedPlan plan = capture.plan(captured, "upgrade-check", DATASET, Optional.ofNullable(conf));

    // The values go to the agent in a file, which only its owner can read, and never to the
    // service.
    Path withheld = Files.createTempFile("pgtrial-values", ".yaml");
    try {
      Files.writeString(withheld, plan.withoutConf().text(captured));
      return submitter.run(
          new PlanOptions().load(plan.textWithoutValues(captured)).json(),
          new ServerOption(),
          new ConfigAdditions(
              dumps, roles, Map.of(), Map.of(DATASET, withheld.toString()), values.shown),
          UUID.randomUUID().toString(),
          false);
    } catch (InvalidDocument e) {
      throw CaptureOptions.invalid(e);
    } finally {
      Files.deleteIfExists(withheld);
    }
  }
}
