package io.pgtrial.service.comparisons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.service.results.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairingTest {
  private static final double[] SLOW = {484.661, 478.055, 519.378, 490.498, 490.797, 469.029};
  private static final double[] FAST = {441.790, 346.867, 465.024, 372.420, 434.177, 435.850};

  private final Plan plan =
      Plan.parse(
          "{name: a, variants: [{postgres: 18}], workloads: [{type: seq-scan}, {type: tpcb}]}");
  private final Scenario scan = plan.scenarios().getFirst();

  /**
   * From SciPy: exp of ttest_1samp(log(SLOW / FAST), 0).confidence_interval(1 - 0.05 / variants).
   */
  @ParameterizedTest
  @CsvSource({"1, 1.05755744, 1.31758441", "3, 1.01487057, 1.37300384"})
  void intervalIsSimultaneousOverTheVariantsThatHaveOne(int variants, double low, double high) {
    List<Series> series = new ArrayList<>(List.of(series(scan, "base", SLOW)));
    IntStream.range(0, variants)
        .forEach(index -> series.add(series(scan, "variant " + index, FAST)));
    series.add(series(scan, "unsupported"));

    List<Comparison> comparisons = Pairing.compare(series, "base", 0.05);

    Comparison first = comparisons.getFirst();
    assertThat(first.speedup()).isCloseTo(1.18043263, within(1e-7));
    assertThat(first.speedupLow()).isCloseTo(low, within(1e-7));
    assertThat(first.speedupHigh()).isCloseTo(high, within(1e-7));
    assertThat(first.baselineValue()).isCloseTo(488.490798, within(1e-5));
    assertThat(first.variantValue()).isCloseTo(413.823531, within(1e-5));
    assertThat(comparisons.getLast())
        .extracting(Comparison::pairs, Comparison::speedup, Comparison::verdict)
        .containsExactly(0, null, Verdict.INCONCLUSIVE);
  }

  @Test
  void speedupIsAboveOneWhenBetterWhicheverWayTheMetricPoints() {
    Scenario tpcb = plan.scenarios().getLast();

    assertThat(compare(scan, SLOW, FAST).verdict()).isEqualTo(Verdict.BETTER);
    assertThat(compare(tpcb, SLOW, FAST).verdict()).isEqualTo(Verdict.WORSE);
    assertThat(compare(tpcb, SLOW, FAST).speedup()).isCloseTo(1 / 1.18043263, within(1e-7));
  }

  @Test
  void sureDifferenceInsideTheMarginIsEquivalent() {
    Comparison comparison =
        compare(scan, new double[] {100, 200, 300}, new double[] {98, 196.2, 294.1});

    assertThat(comparison.speedupLow()).isGreaterThan(1);
    assertThat(comparison.verdict()).isEqualTo(Verdict.EQUIVALENT);
  }

  @Test
  void twoPairsAreInconclusiveHoweverClear() {
    Comparison comparison = compare(scan, new double[] {100, 100}, new double[] {10, 10});

    assertThat(comparison.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(comparison.roundsNeeded()).isEqualTo(3);
  }

  @Test
  void roundsNeededIsTheFirstCountThatWouldSettleIt() {
    int needed = new Speedup(0.1, 0.2, 5, 1).pairsNeeded(0.05).orElseThrow();

    assertThat(new Speedup(0.1, 0.2, needed, 1).verdict(0.05)).isEqualTo(Verdict.BETTER);
    assertThat(new Speedup(0.1, 0.2, needed - 1, 1).verdict(0.05)).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void onlyValidTrialsOfOneRoundAndAttemptArePaired() {
    Series baseline =
        new Series(
            "h",
            scan,
            "base",
            List.of(
                trial(1, 1, TrialStatus.VALID, 10),
                trial(1, 2, TrialStatus.VALID, 99),
                trial(2, 3, TrialStatus.VALID, 99)));
    Series variant =
        new Series(
            "h",
            scan,
            "new",
            List.of(
                trial(1, 1, TrialStatus.VALID, 5),
                trial(2, 2, TrialStatus.VALID, 1),
                trial(2, 3, TrialStatus.INVALID, 1)));

    Comparison comparison = Pairing.compare(List.of(baseline, variant), "base", 0.05).getFirst();

    assertThat(comparison.pairs()).isEqualTo(1);
    assertThat(comparison.speedup()).isCloseTo(2, within(1e-9));
    assertThat(comparison.excluded()).isEqualTo(new Comparison.Excluded(1, 0, 0));
  }

  /** Nothing changed while either series was recorded, so every winner is false. */
  @ParameterizedTest
  @CsvSource({
    "cold-scan-ms.txt, 2",
    "cold-scan-ms.txt, 4",
    "select-only-tps.txt, 2",
    "select-only-tps.txt, 4"
  })
  void recordedNoiseGivesAtMostOneFalseWinnerInTwenty(String file, int variants)
      throws IOException {
    double[] noise =
        Files.readAllLines(Path.of("src/test/resources/noise", file)).stream()
            .mapToDouble(Double::parseDouble)
            .toArray();
    RandomGenerator random = new SplittableRandom(1);
    int runs = 2000;
    int rounds = 10;
    int falseWinners = 0;
    for (int run = 0; run < runs; run++) {
      double[][] values = new double[variants][rounds];
      List<double[]> order = new ArrayList<>(Arrays.asList(values));
      int next = random.nextInt(noise.length - variants * rounds + 1);
      for (int round = 0; round < rounds; round++) {
        Collections.shuffle(order, random);
        for (double[] variant : order) {
          variant[round] = noise[next++];
        }
      }
      List<Series> series =
          IntStream.range(0, variants)
              .mapToObj(index -> series(scan, "v" + index, values[index]))
              .toList();
      if (Pairing.compare(series, "v0", 0.05).stream()
          .anyMatch(each -> each.verdict() == Verdict.BETTER || each.verdict() == Verdict.WORSE)) {
        falseWinners++;
      }
    }

    double simulationError = 2 * Math.sqrt(0.05 * 0.95 / runs);
    assertThat((double) falseWinners / runs).isLessThanOrEqualTo(0.05 + simulationError);
  }

  private static Comparison compare(Scenario scenario, double[] baseline, double[] variant) {
    return Pairing.compare(
            List.of(series(scenario, "base", baseline), series(scenario, "new", variant)),
            "base",
            0.05)
        .getFirst();
  }

  private static Series series(Scenario scenario, String variant, double... values) {
    return new Series(
        "h",
        scenario,
        variant,
        IntStream.range(0, values.length)
            .mapToObj(index -> trial(1, index + 1, TrialStatus.VALID, values[index]))
            .toList());
  }

  private static Trial trial(int attempt, int round, TrialStatus status, double value) {
    Metrics metrics = Metrics.NONE.with(Metric.ELAPSED_MS, value).with(Metric.TPS, value);
    return new Trial(
        0,
        "w",
        "s",
        "v",
        "h",
        round,
        attempt,
        status,
        null,
        metrics,
        Evidence.NONE,
        List.of(),
        Instant.EPOCH,
        null);
  }
}
