package io.pgtrial.cli;

import io.pgtrial.api.run.Annotation;
import io.pgtrial.api.run.Run;
import io.pgtrial.cli.text.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "annotate",
    description =
        "Say something about a run, or keep it out of history and capacity without deleting it.")
final class AnnotateCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "ID", description = "The run.")
  private String id = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TEXT",
      description = "Replaces any earlier one; '' removes it.")
  private @Nullable String text;

  @Option(names = "--exclude", description = "Leave the run out of change points and capacity.")
  private boolean exclude;

  @Option(names = "--include", description = "Undo --exclude.")
  private boolean include;

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if ((exclude && include) || (text == null && !exclude && !include)) {
      throw Failure.usage("give a text, or one of --exclude and --include, or both");
    }
    Run run =
        server.call(
            service ->
                service.annotate(
                    id,
                    new Annotation(text, (exclude || include) ? Boolean.valueOf(exclude) : null)));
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
