package io.pgtrial.cli;

import io.pgtrial.api.document.InvalidDocument;
import io.pgtrial.launch.ConfigAdditions;
import java.io.IOException;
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
        "%nIt exits with 1 if a statement is broken, answers differently or is shown to be over 25%% slower.")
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
      description = "The roles, from pg_dumpall --globals-only.")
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
    ConfigAdditions additions =
        new ConfigAdditions(
            ConfigOptions.existing("--dump", Map.of(DATASET, dump), ""),
            ConfigOptions.existing(
                "--globals", globals == null ? Map.of() : Map.of(DATASET, globals), ""),
            Map.of(),
            Map.of(),
            values.shown);
    String plan = capture.plan(logs, "upgrade-check", DATASET, Optional.ofNullable(conf));
    try {
      return submitter.run(
          new PlanOptions().load(plan).json(),
          new ServerOption(),
          additions,
          UUID.randomUUID().toString(),
          false);
    } catch (InvalidDocument e) {
      throw Failure.usage("the captured plan is not valid:\n" + e.getMessage());
    }
  }
}
