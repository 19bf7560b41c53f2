package io.pgtrial.cli;

import io.pgtrial.api.run.Recomparison;
import io.pgtrial.report.PlainText;
import io.pgtrial.report.RunOutline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = "Compare a run's variants with another baseline, or a run with an earlier one.",
    customSynopsis = {
      "pgtrial compare RUN --baseline VARIANT",
      "       pgtrial compare RUN_A RUN_B"
    })
final class CompareCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..2",
      paramLabel = "RUN",
      description = "Of two, the first is the baseline, and the comparison is unpaired.")
  private List<String> runs = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "VARIANT",
      description = "The variant to compare the others with.")
  private @Nullable String baseline;

  @Mixin private JsonOption json = new JsonOption();

  @Mixin private ServerOption server = new ServerOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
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
    return 0;
  }
}
