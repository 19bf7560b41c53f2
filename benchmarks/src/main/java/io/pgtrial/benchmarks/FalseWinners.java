package io.pgtrial.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.averagingDouble;
import static java.util.stream.Collectors.groupingBy;

import io.pgtrial.api.Groups;
import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Trial;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.hipparchus.distribution.continuous.FDistribution;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Whether a copy of the data has luck of its own, which would serve every round and so lie outside
 * the interval. Five equal variants each get a copy, and every run makes new ones.
 */
@Command(
    name = "false-winners",
    description =
        "Repeat cold scans on equal variants, and count the false winners. --pairs gives the rounds of a run.")
public final class FalseWinners extends Benchmark {
  private static final int VARIANTS = 5;
  private static final String PLAN =
      """
      name: copies
      rounds: %1$s
      margin: 1%%
      variants:
        - {name: a, postgres: 18, setup: SELECT 1}
        - {name: b, postgres: 18, setup: SELECT 2}
        - {name: c, postgres: 18, setup: SELECT 3}
        - {name: d, postgres: 18, setup: SELECT 4}
        - {name: e, postgres: 18, setup: SELECT 5}
      workloads:
        - {name: seq-scan, type: seq-scan, rows: %2$s, cache: cold, executions: 2}
        - {name: bitmap, type: bitmap-scan, rows: %2$s, cache: cold}
      """;

  /** The sums of squares of the log times, and their degrees of freedom. */
  private record Variance(double ofCopies, int copyDegrees, double ofRounds, int roundDegrees) {
    static final Variance NONE = new Variance(0, 0, 0, 0);

    /** Analyses one scenario by variant and round, leaving out rounds that lost a trial. */
    static Variance of(List<Trial> scenario) {
      List<List<Trial>> rounds = PairedRounds.validRounds(scenario.stream(), VARIANTS);
      List<Trial> all = rounds.stream().flatMap(List::stream).toList();
      double mean = meanOf(all);
      Map<String, Double> copies =
          all.stream().collect(groupingBy(Trial::variant, averagingDouble(Variance::logTime)));
      double ofCopies = 0;
      double ofRounds = 0;
      for (List<Trial> round : rounds) {
        for (Trial trial : round) {
          double luck = requireNonNull(copies.get(trial.variant())) - mean;
          ofCopies += luck * luck;
          ofRounds += Math.pow(logTime(trial) - meanOf(round) - luck, 2);
        }
      }
      return new Variance(ofCopies, VARIANTS - 1, ofRounds, (VARIANTS - 1) * (rounds.size() - 1));
    }

    Variance plus(Variance other) {
      return new Variance(
          ofCopies + other.ofCopies,
          copyDegrees + other.copyDegrees,
          ofRounds + other.ofRounds,
          roundDegrees + other.roundDegrees);
    }

    /** The F ratio, which is about 1 if the copies differ only as much as the rounds explain. */
    double ratio() {
      return ofCopies / copyDegrees / (ofRounds / roundDegrees);
    }

    double pValue() {
      return 1 - new FDistribution(copyDegrees, roundDegrees).cumulativeProbability(ratio());
    }

    private static double meanOf(List<Trial> trials) {
      return trials.stream().collect(averagingDouble(Variance::logTime));
    }

    private static double logTime(Trial trial) {
      return Math.log(trial.metrics().get(Metric.ELAPSED_MS).orElseThrow());
    }
  }

  @Option(
      names = "--minutes",
      description = "Start no run that would end after this time. Default: ${DEFAULT-VALUE}.")
  private double minutes = 30;

  @Option(names = "--rows", description = "Of the table. Default: ${DEFAULT-VALUE}.")
  private int rows = 500_000;

  FalseWinners() {
    super(12);
  }

  @Override
  void measure(Workbench bench) throws IOException {
    Instant end = Instant.now().plusSeconds(Math.round(minutes * 60));
    int scenarios = 0;
    int withWinner = 0;
    Variance pooled = Variance.NONE;
    try (LocalUp up = new LocalUp(pgtrial, bench)) {
      Table.heading("scenario", "seconds of its run", "false winners", "F");
      for (Duration last = Duration.ZERO;
          scenarios == 0 || Instant.now().plus(last).isBefore(end); ) {
        Report report = up.run(PLAN.formatted(pairs, rows));
        List<Comparison> found = report.findings().comparisons();
        if (found.isEmpty() || found.stream().anyMatch(row -> row.ratio().speedupLow() == null)) {
          throw new IllegalStateException("a run compared too little: " + report.run().reason());
        }
        last = LocalUp.lengthOf(report);
        for (List<Trial> trials :
            report.trials().stream().collect(Groups.by(Trial::workload)).values()) {
          String workload = trials.getFirst().workload();
          long winners =
              found.stream()
                  .filter(row -> row.workload().equals(workload) && excludesOne(row))
                  .count();
          Variance variance = Variance.of(trials);
          Table.row("%s | %s | %s | %.2f", workload, last.toSeconds(), winners, variance.ratio());
          scenarios++;
          withWinner += winners > 0 ? 1 : 0;
          pooled = pooled.plus(variance);
        }
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%n%s of %s scenarios had a false winner, where 5%% may.%nF, the variance between copies over what the rounds explain, was %.2f (p = %.3f). Without luck it is about 1.%n",
        withWinner,
        scenarios,
        pooled.ratio(),
        pooled.pValue());
  }

  /** Any interval that excludes 1 counts, even if the margin would have made it equivalent. */
  static boolean excludesOne(Comparison row) {
    return requireNonNull(row.ratio().speedupLow()) > 1
        || requireNonNull(row.ratio().speedupHigh()) < 1;
  }
}
