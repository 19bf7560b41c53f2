package io.pgtrial.cli;

import io.pgtrial.api.run.Annotation;
import io.pgtrial.api.run.Run;
import io.pgtrial.report.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "annotate",
    description =
        "Say something about a run, or keep it out of history and capacity without deleting it.")
final class AnnotateCommand implements Callable<Integer> {
  static final class Exclusion {
    @Option(names = "--exclude", description = "Leave the run out of change points and capacity.")
    boolean exclude;

    @Option(names = "--include", description = "Undo --exclude.")
    boolean include;
  }

  @Parameters(index = "0", paramLabel = "ID", description = "The run.")
  private String id = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TEXT",
      description = "Replaces any earlier one; '' removes it.")
  private @Nullable String text;

  @ArgGroup private @Nullable Exclusion exclusion;

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (text == null && exclusion == null) {
      throw Failure.usage("give a text, --exclude or --include");
    }
    Run run =
        server.call(
            service ->
                service.annotate(
                    id, new Annotation(text, exclusion == null ? null : exclusion.exclude)));
    System.out.println(
        Terminal.printable(
            "Run "
                + run.id()
                + " is "
                + (run.excluded() ? "excluded" : "included")
                + (run.annotation() == null ? "." : ": " + run.annotation())));
    return 0;
  }
}
