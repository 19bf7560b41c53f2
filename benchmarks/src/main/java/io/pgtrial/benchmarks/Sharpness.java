package io.pgtrial.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.FDistribution;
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

  private record Both(PairedRounds whole, PairedRounds sliced) {}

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

  private Sharpness() {
    super(24);
  }

  public static void main(String[] args) {
    new Sharpness().runAndExit(args);
  }

  @Override
  public Integer call() throws IOException {
    try (Workbench bench = new Workbench();
        LocalUp up = new LocalUp(pgtrial, bench)) {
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
    return 0;
  }

  private void speed(LocalUp up) {
    heading(
        "unchanged",
        "whole: standard deviation, seconds a round",
        "sliced",
        "slices",
        "time to the same interval, whole over sliced");
    for (Experiment experiment : chosen(Experiment.UNCHANGED)) {
      Both both = run(up, experiment);
      double ratio = both.whole().cost() / both.sliced().cost();
      FDistribution spread =
          new FDistribution(both.whole().count() - 1.0, both.sliced().count() - 1.0);
      row(
          experiment.name(),
          noise(both.whole()),
          noise(both.sliced()),
          String.join(", ", both.sliced().paces()),
          format(
              "%.1f (%.1f to %.1f)",
              ratio,
              ratio / spread.inverseCumulativeProbability(0.975),
              ratio / spread.inverseCumulativeProbability(0.025)));
    }
  }

  private void effects(LocalUp up) {
    heading("planted effect", "log ratio, whole", "`auto`", "slices", "`auto` over whole");
    for (Experiment experiment : chosen(Experiment.PLANTED)) {
      Both both = run(up, experiment);
      PairedRounds whole = both.whole();
      PairedRounds sliced = both.sliced();
      double ratio = sliced.mean() / whole.mean();
      row(
          experiment.name(),
          effect(whole),
          effect(sliced),
          String.join(", ", sliced.paces()),
          format(
              "%.2f ± %.2f",
              ratio,
              Math.hypot(sliced.halfWidth(), ratio * whole.halfWidth()) / Math.abs(whole.mean())));
    }
  }

  /**
   * Counts false winners. Any interval that excludes 1 counts, even if the margin would have made
   * it equivalent.
   */
  private static void falseWinners(LocalUp up) {
    String workloads =
        IntStream.range(0, UNCHANGED_SCENARIOS)
            .mapToObj(
                index ->
                    "{name: w%s, type: %s, scale: 1, clients: 4, duration: 300ms}"
                        .formatted(index, index % 2 == 0 ? "tpcb" : "select-only"))
            .collect(joining(", "));
    List<Comparison> judged =
        up
            .run(
                "{name: winners, rounds: 3, interleave: 100ms, variants: [{name: a, postgres: 18}, {name: b, postgres: 18}], workloads: ["
                    + workloads
                    + "]}")
            .findings()
            .comparisons()
            .stream()
            .filter(each -> each.ratio().pairs() == 3)
            .toList();
    heading("scenarios of a variant against itself", "false winners");
    row(
        String.valueOf(judged.size()),
        String.valueOf(
            judged.stream()
                .filter(
                    each ->
                        requireNonNull(each.ratio().speedupLow()) > 1
                            || requireNonNull(each.ratio().speedupHigh()) < 1)
                .count()));
  }

  /** The margin is wide, so that only the gate decides when the run stops. */
  private static void gate(LocalUp up) {
    heading("an unchanged TPC-B under a 5% gate", "rounds", "seconds");
    for (int run = 0; run < GATE_RUNS; run++) {
      Report report =
          up.run(
              "{name: gate, rounds: {min: 9, max: 18}, margin: 20%, interleave: auto, variants: [{name: a, postgres: 18}, {name: b, postgres: 18}], workloads: [{"
                  + Experiment.TPCB
                  + "}], gates: [{workload: tpcb, max_regression: 5%}]}");
      row(
          String.valueOf(report.run().outcome()),
          String.valueOf(report.trials().getLast().round()),
          seconds(report));
    }
  }

  private void quickStart(LocalUp up) throws IOException {
    heading("the quick start's verdicts", "inconclusive", "seconds");
    for (int run = 0; run < QUICKSTART_RUNS; run++) {
      Report report = up.run(Files.readString(quickstart));
      row(
          String.valueOf(report.findings().comparisons().size()),
          report.findings().comparisons().stream()
              .filter(each -> each.verdict() == Verdict.INCONCLUSIVE)
              .map(each -> each.workload() + " on " + each.variant())
              .toList()
              .toString(),
          seconds(report));
    }
  }

  /** Whole and sliced rounds alternate, and each run draws which of them goes first. */
  private Both run(LocalUp up, Experiment experiment) {
    Both both = new Both(PairedRounds.none(), PairedRounds.none());
    for (int left = pairs; left > 0; left -= ROUNDS_IN_A_RUN) {
      Report report =
          up.run(
              experiment.plan(
                  Math.min(left, ROUNDS_IN_A_RUN),
                  order.nextBoolean() ? List.of("off", "auto") : List.of("auto", "off")));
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
    return format("%.1f%%, %.1f", 100 * Math.sqrt(rounds.variance()), rounds.secondsEach());
  }

  private static String effect(PairedRounds rounds) {
    return format("%.3f ± %.3f", rounds.mean(), rounds.halfWidth());
  }

  private static String seconds(Report report) {
    return String.valueOf(
        Duration.between(report.run().submittedAt(), requireNonNull(report.run().endedAt()))
            .toSeconds());
  }

  private static void heading(String... titles) {
    System.out.println();
    row(titles);
    row(Collections.nCopies(titles.length, "---").toArray(String[]::new));
  }

  private static void row(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }

  // This is not annotated as a format method, since nothing else in the module needs Error Prone's
  // annotations.
  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
