package io.pgtrial.benchmarks;

import static io.pgtrial.benchmarks.LocalUp.lengthOf;
import static io.pgtrial.benchmarks.SideBySide.halfWidth;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.FDistribution;
import org.hipparchus.stat.descriptive.StreamingStatistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * How much sooner sliced trials reach a verdict than whole ones, and whether it is the same
 * verdict.
 */
@Command(
    name = "sharpness",
    description =
        "Run sliced and whole rounds side by side on real servers. All parts take about 75 minutes.")
public final class Sharpness extends Benchmark {
  enum Part {
    speed,
    effects,
    winners,
    gate,
    quickstart
  }

  private record Both(PairedRounds whole, PairedRounds sliced) {
    /** A figure of each side, and the lengths of the slices. */
    String cells(Function<PairedRounds, String> figure) {
      return String.join(
          " | ", figure.apply(whole), figure.apply(sliced), String.join(", ", sliced.paces()));
    }
  }

  private static final int ROUNDS_IN_A_RUN = 8;
  private static final int UNCHANGED_SCENARIOS = 100;
  private static final int GATE_RUNS = 10;
  private static final int QUICKSTART_RUNS = 3;

  private final RandomGenerator order = new SplittableRandom(1);

  @Parameters(description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Part> parts = new ArrayList<>();

  @Option(names = "--only", description = "Run only the experiments whose names contain this text.")
  private String only = "";

  @Option(names = "--quickstart", hidden = true)
  private Path quickstart = Path.of("examples/quickstart.yaml");

  Sharpness() {
    super(24);
  }

  @Override
  void measure(Workbench bench) throws IOException {
    try (LocalUp up = new LocalUp(pgtrial, bench)) {
      for (Part part : parts.isEmpty() ? List.of(Part.values()) : parts) {
        switch (part) {
          case speed -> speed(up);
          case effects -> effects(up);
          case winners -> falseWinners(up);
          case gate -> gate(up);
          case quickstart -> quickStart(up);
        }
      }
    }
  }

  private void speed(LocalUp up) {
    Table.heading(
        "unchanged",
        "whole: standard deviation, seconds a round",
        "sliced",
        "slices",
        "time to the same interval, whole over sliced");
    for (Experiment experiment : chosen(Experiment.UNCHANGED)) {
      Both both = run(up, experiment);
      double ratio = both.whole().cost() / both.sliced().cost();
      FDistribution spread =
          new FDistribution(
              both.whole().logRatios().getN() - 1.0, both.sliced().logRatios().getN() - 1.0);
      double low = ratio / spread.inverseCumulativeProbability(0.975);
      double high = ratio / spread.inverseCumulativeProbability(0.025);
      Table.row(
          "%s | %s | %.1f (%.1f to %.1f)",
          experiment.name(), both.cells(Sharpness::noise), ratio, low, high);
    }
  }

  private void effects(LocalUp up) {
    Table.heading("planted effect", "log ratio, whole", "`auto`", "slices", "`auto` over whole");
    for (Experiment experiment : chosen(Experiment.PLANTED)) {
      Both both = run(up, experiment);
      StreamingStatistics whole = both.whole().logRatios();
      StreamingStatistics sliced = both.sliced().logRatios();
      double ratio = sliced.getMean() / whole.getMean();
      double error =
          Math.hypot(halfWidth(sliced), ratio * halfWidth(whole)) / Math.abs(whole.getMean());
      Table.row(
          "%s | %s | %.2f ± %.2f", experiment.name(), both.cells(Sharpness::effect), ratio, error);
    }
  }

  private static void falseWinners(LocalUp up) {
    String workloads =
        IntStream.range(0, UNCHANGED_SCENARIOS)
            .mapToObj(
                index ->
                    "{name: w%s, type: %s, scale: 1, clients: 4, duration: 300ms}"
                        .formatted(index, index % 2 == 0 ? "tpcb" : "select-only"))
            .collect(joining(", "));
    String plan =
        "{name: winners, rounds: 3, interleave: 100ms, variants: [{name: a, postgres: 18}, {name: b, postgres: 18}], workloads: [%s]}"
            .formatted(workloads);
    List<Comparison> judged =
        up.run(plan).findings().comparisons().stream()
            .filter(each -> each.ratio().pairs() == 3)
            .toList();
    Table.heading("scenarios of a variant against itself", "false winners");
    Table.row("%s | %s", judged.size(), judged.stream().filter(FalseWinners::excludesOne).count());
  }

  /** The margin is wide, so that only the gate decides when the run stops. */
  private static void gate(LocalUp up) {
    Table.heading("an unchanged TPC-B under a 5% gate", "rounds", "seconds");
    for (int run = 0; run < GATE_RUNS; run++) {
      Report report =
          up.run(
              "{name: gate, rounds: {min: 9, max: 18}, margin: 20%, interleave: auto, variants: [{name: a, postgres: 18}, {name: b, postgres: 18}], workloads: [{"
                  + Experiment.TPCB
                  + "}], gates: [{workload: tpcb, max_regression: 5%}]}");
      int rounds = report.trials().getLast().round();
      Table.row("%s | %s | %s", report.run().outcome(), rounds, lengthOf(report).toSeconds());
    }
  }

  private void quickStart(LocalUp up) throws IOException {
    Table.heading("the quick start's verdicts", "inconclusive", "seconds");
    for (int run = 0; run < QUICKSTART_RUNS; run++) {
      Report report = up.run(Files.readString(quickstart));
      List<Comparison> verdicts = report.findings().comparisons();
      List<String> open =
          verdicts.stream()
              .filter(each -> each.verdict() == Verdict.INCONCLUSIVE)
              .map(each -> each.workload() + " on " + each.variant())
              .toList();
      Table.row("%s | %s | %s", verdicts.size(), open, lengthOf(report).toSeconds());
    }
  }

  /** Whole and sliced rounds alternate, and each run draws which of them goes first. */
  private Both run(LocalUp up, Experiment experiment) {
    Both both = new Both(PairedRounds.none(), PairedRounds.none());
    for (int left = pairs; left > 0; left -= ROUNDS_IN_A_RUN) {
      List<String> sides = order.nextBoolean() ? List.of("off", "auto") : List.of("auto", "off");
      Report report = up.run(experiment.plan(Math.min(left, ROUNDS_IN_A_RUN), sides));
      if (report.run().outcome() != Outcome.PASSED) {
        throw new IllegalStateException(experiment.name() + ": " + report.run().reason());
      }
      both.whole().add(report, "off");
      both.sliced().add(report, "auto");
    }
    return both;
  }

  private List<Experiment> chosen(List<Experiment> all) {
    return all.stream().filter(each -> each.name().contains(only)).toList();
  }

  private static String noise(PairedRounds rounds) {
    double percent = 100 * rounds.logRatios().getStandardDeviation();
    return String.format(Locale.ROOT, "%.1f%%, %.1f", percent, rounds.seconds().getMean());
  }

  private static String effect(PairedRounds rounds) {
    StreamingStatistics logs = rounds.logRatios();
    return String.format(Locale.ROOT, "%.3f ± %.3f", logs.getMean(), halfWidth(logs));
  }
}
