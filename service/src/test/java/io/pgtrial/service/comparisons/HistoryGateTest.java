package io.pgtrial.service.comparisons;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.plan.Plan;
import io.pgtrial.service.history.Reference;
import io.pgtrial.service.results.TrialSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.junit.jupiter.api.Test;

class HistoryGateTest {
  private static final int NIGHTS = 2000;
  private static final Plan PLAN =
      Plan.parse(
          """
      name: nightly
      variants: [{postgres: 18}]
      workloads: [{name: oltp, type: tpcb}]
      gates: [{workload: oltp, max_regression: 10%, against: {last: 7}}]
      """);

  @Test
  void aDropOfAFifthFailsOnItsFirstNightAndNoiseAloneHardlyEverDoes() {
    Random random = new Random(1);
    List<Double> series =
        Stream.generate(() -> 1000 * Math.exp(0.03 * random.nextGaussian())).limit(NIGHTS).toList();

    assertThat(share(series, 0.8, Outcome.FAILED)).isGreaterThanOrEqualTo(0.95);
    assertThat(share(series, 1, Outcome.FAILED)).isLessThanOrEqualTo(0.05);
    assertThat(share(series, 0.8, Outcome.PASSED)).isZero();
  }

  @Test
  void tooFewPointsAreInconclusive() {
    GateResult result = judge(10, List.of(1000.0, 1001.0));

    assertThat(result.outcome()).isEqualTo(Outcome.INCONCLUSIVE);
    assertThat(result.detail()).isEqualTo("unpaired; its series has 2 earlier points, and needs 3");
  }

  /** The 95% quantile of t with 2 degrees of freedom is 2.9199856. */
  @Test
  void theBoundIsThatOfAPredictionInterval() {
    double[] logs = DoubleStream.of(900, 1000, 1100).map(Math::log).toArray();
    double reach = 2.9199856 * Math.sqrt(StatUtils.variance(logs) * (1 + 1 / 3.0));

    assertThat(judge(950, List.of(900.0, 1000.0, 1100.0)).estimates().bound())
        .isCloseTo(1 - 950 / Math.exp(StatUtils.mean(logs) + reach), within(1e-6));
  }

  @Test
  void acceptingEveryNightLeavesTheGateItsEstimateOfTheNoise() {
    List<Reference.Point> newestFirst =
        Stream.concat(
                Stream.generate(() -> new Reference.Point(500, true)).limit(10),
                Stream.of(990, 1000, 1010).map(tps -> new Reference.Point(tps, false)))
            .toList();
    Reference reference = Reference.of(newestFirst, 7, List.of());

    assertThat(judge(500, reference).outcome()).isEqualTo(Outcome.PASSED);
    assertThat(judge(400, reference).outcome()).isEqualTo(Outcome.FAILED);
  }

  @Test
  void publishedRatesAreThoseOfTheReplay() throws IOException {
    Random random = new Random(1);
    List<Double> seeded =
        Stream.generate(() -> 1000 * Math.exp(0.03 * random.nextGaussian())).limit(NIGHTS).toList();
    String table = row("seeded, 3%", seeded) + row("recorded select-only tps", recorded());
    Files.writeString(Path.of("target/history-gate-rates.md"), table);

    assertThat(Files.readString(Path.of("../docs/nightly.md"))).contains(table);
  }

  private static String row(String noise, List<Double> series) {
    return DoubleStream.of(
            share(series, 1, Outcome.PASSED),
            share(series, 1, Outcome.FAILED),
            share(series, 0.8, Outcome.FAILED),
            share(series, 0.8, Outcome.PASSED))
        .mapToObj(rate -> String.format(Locale.ROOT, "%.1f%%", 100 * rate))
        .collect(joining(" | ", "| " + noise + " | ", " |\n"));
  }

  /**
   * Judges each value, times the factor, against the nights before it. A night that is past the
   * limit stays out of the reference, unless it failed: then someone accepts it.
   */
  private static double share(List<Double> series, double factor, Outcome outcome) {
    List<Reference.Point> newestFirst = new ArrayList<>();
    series.subList(0, 7).forEach(tps -> newestFirst.addFirst(new Reference.Point(tps, false)));
    int count = 0;
    for (double tps : series.subList(7, series.size())) {
      Reference reference = Reference.of(newestFirst, 7, List.of());
      count += judge(factor * tps, reference).outcome() == outcome ? 1 : 0;
      GateResult night = judge(tps, reference);
      boolean failed = night.outcome() == Outcome.FAILED;
      if (failed || night.estimate() <= night.rule().limit()) {
        newestFirst.addFirst(new Reference.Point(tps, failed));
      }
    }
    return (double) count / (series.size() - 7);
  }

  private static GateResult judge(double tps, List<Double> earlier) {
    return judge(tps, new Reference(List.of(earlier), List.of()));
  }

  private static GateResult judge(double tps, Reference earlier) {
    Trial trial =
        new Trial(
            1,
            new VariantKey("oltp", "default", "h", "pg18"),
            1,
            1,
            1,
            null,
            false,
            TrialStatus.VALID,
            null,
            Metrics.NONE.with(Metric.TPS, tps),
            Evidence.NONE,
            List.of(),
            List.of(),
            List.of(),
            Instant.EPOCH,
            Instant.EPOCH);
    TrialSet set = TrialSet.among(List.of(trial), _ -> Metric.TPS).getFirst();
    return GateJudge.againstHistory(PLAN.gates().getFirst(), set, earlier, Speedup.ERROR);
  }

  private static List<Double> recorded() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/noise/select-only-tps.txt")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(Double::valueOf)
        .toList();
  }
}
