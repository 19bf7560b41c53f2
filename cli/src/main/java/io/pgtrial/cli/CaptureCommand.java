package io.pgtrial.cli;

import io.pgtrial.launch.Secrets;
import io.pgtrial.traffic.Capture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "capture",
    description =
        "Read a server's logs, and write a plan that gives each of their statements a verdict.")
final class CaptureCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "LOG",
      arity = "1..*",
      description =
          "In the format stderr, syslog, csvlog or jsonlog, also as journald, Docker or kubectl give it, gzipped or not; - for standard input.")
  private List<Path> logs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PLAN",
      description = "Default: standard output.")
  private @Nullable Path output;

  @Option(
      names = "--dataset",
      paramLabel = "NAME",
      description = "The dataset that the plan is to run on. Default: ${DEFAULT-VALUE}.")
  private String dataset = "app";

  @Mixin private CaptureOptions capture = new CaptureOptions();

  @Override
  public Integer call() throws IOException {
    if (output != null) {
      ReportFiles.prepare(output);
      for (Path log : logs) {
        if (Files.exists(output) && Files.exists(log) && Files.isSameFile(log, output)) {
          throw Failure.usage("the plan would overwrite the log " + log);
        }
      }
    }
    Capture.Result captured = capture.read(logs);
    String plan = capture.plan(captured, "captured", dataset);
    System.err.println("The plan holds values from the log, which may be private.");
    if (output == null) {
      System.out.print(plan);
    } else {
      writePrivately(output, plan);
      System.err.printf("Run it with: pgtrial run %s --dataset %s=DUMP%n", output, dataset);
    }
    return 0;
  }

  /** Gives the file the mode 600. A device or a pipe, such as /dev/stdout, is only written to. */
  private static void writePrivately(Path file, String plan) throws IOException {
    if (!Files.exists(file)) {
      Secrets.write(file.toAbsolutePath(), plan);
      return;
    }
    if (Files.isRegularFile(file)) {
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }
    Files.writeString(file, plan);
  }
}
