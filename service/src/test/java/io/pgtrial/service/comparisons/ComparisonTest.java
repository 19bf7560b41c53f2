package io.pgtrial.service.comparisons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.service.results.TrialSet;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Intervals are checked against SciPy, whose call each test names. */
class ComparisonTest {
  static final double[] SLOW = {484.661, 478.055, 519.378, 490.498, 490.797, 469.029};
  static final double[] FAST = {441.790, 346.867, 465.024, 372.420, 434.177, 435.850};

  /** exp(ttest_1samp(log(SLOW / FAST), 0).confidence_interval(1 - 0.05 / variants / looks)) */
  @ParameterizedTest
  @CsvSource({
    "1, 6, 1.05755744, 1.31758441",
    "3, 6, 1.01487057, 1.37300384",
    "1, '{min: 6, max: 30}', 1.00296815, 1.38929755"
  })
  void intervalIsSimultaneousOverTheLooksAndTheVariantsThatHaveOne(
      int variants, String rounds, double low, double high) {
    Measured run = new Measured(variants + 2, "rounds: " + rounds).with("scan", "v0", SLOW);
    IntStream.rangeClosed(1, variants).forEach(index -> run.with("scan", "v" + index, FAST));

    List<Comparison> comparisons = run.comparisons("scan");

    Comparison first = comparisons.getFirst();
    assertThat(first.speedup()).isCloseTo(1.18043263, within(1e-7));
    assertThat(first.ratio().speedupLow()).isCloseTo(low, within(1e-7));
    assertThat(first.ratio().speedupHigh()).isCloseTo(high, within(1e-7));
    assertThat(first.ratio().baselineValue()).isCloseTo(488.490798, within(1e-5));
    assertThat(first.ratio().variantValue()).isCloseTo(413.823531, within(1e-5));
    assertThat(comparisons.getLast())
        .extracting(it -> it.ratio().pairs(), Comparison::speedup, Comparison::verdict)
        .containsExactly(0, null, Verdict.INCONCLUSIVE);
  }

  @Test
  void speedupIsAboveOneWhenBetterWhicheverWayTheMetricPoints() {
    assertThat(compare("scan", SLOW, FAST).verdict()).isEqualTo(Verdict.BETTER);
    assertThat(compare("oltp", SLOW, FAST).verdict()).isEqualTo(Verdict.WORSE);
    assertThat(compare("oltp", SLOW, FAST).speedup()).isCloseTo(1 / 1.18043263, within(1e-7));
  }

  @Test
  void sureDifferenceInsideTheMarginIsEquivalent() {
    Comparison comparison =
        compare("scan", new double[] {100, 200, 300}, new double[] {98, 196.2, 294.1});

    assertThat(comparison.ratio().speedupLow()).isGreaterThan(1);
    assertThat(comparison.verdict()).isEqualTo(Verdict.EQUIVALENT);
  }

  @Test
  void twoPairsAreInconclusiveHoweverClear() {
    Comparison comparison = compare("scan", new double[] {100, 100}, new double[] {10, 10});

    assertThat(comparison.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(comparison.doubts().roundsNeeded()).isEqualTo(3);
  }

  @Test
  void intervalOfTwoWildPairsIsFiniteAndAboveZero() {
    Comparison comparison =
        new Measured(2, "rounds: {min: 2, max: 64}")
            .with("scan", "v0", 1, 1000)
            .with("scan", "v1", 1000, 1)
            .comparisons("scan")
            .getFirst();

    assertThat(List.of(comparison.ratio().speedupLow(), comparison.ratio().speedupHigh()))
        .containsExactly(1e-9, 1e9);
  }

  @Test
  void roundsNeededIsTheFirstCountThatWouldSettleIt() {
    IntFunction<Speedup> with =
        pairs -> new Speedup(new Estimate(0.1, 0.2 / Math.sqrt(pairs), pairs - 1, pairs), 0.05);

    int needed = with.apply(5).pairsNeeded(0.05).orElseThrow();

    assertThat(with.apply(needed).verdict(0.05)).isEqualTo(Verdict.BETTER);
    assertThat(with.apply(needed - 1).verdict(0.05)).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void onlyValidTrialsOfOneRoundAndAttemptArePaired() {
    Measured run = new Measured(2, "");
    run.trials.addAll(
        List.of(
            Measured.trial("scan", "v0", 1, 1, TrialStatus.VALID, 10),
            Measured.trial("scan", "v0", 1, 2, TrialStatus.VALID, 99),
            Measured.trial("scan", "v0", 2, 3, TrialStatus.VALID, 99),
            Measured.trial("scan", "v1", 1, 1, TrialStatus.VALID, 5),
            Measured.trial("scan", "v1", 2, 2, TrialStatus.VALID, 1),
            Measured.trial("scan", "v1", 2, 3, TrialStatus.INVALID, 1)));

    Comparison comparison = run.comparisons("scan").getFirst();

    assertThat(comparison.ratio().pairs()).isEqualTo(1);
    assertThat(comparison.speedup()).isCloseTo(2, within(1e-9));
    assertThat(comparison.losses().excluded()).isEqualTo(new Comparison.Excluded(1, 0, 0));
  }

  /** exp(ttest_ind(log(SLOW), log(FAST[:5]), equal_var=False).confidence_interval(0.95)) */
  @Test
  void twoRunsGetWelchsInterval() {
    Comparison comparison = unpaired("scan", SLOW, Arrays.copyOf(FAST, 5));

    assertThat(comparison.paired()).isFalse();
    assertThat(comparison.speedup()).isCloseTo(1.19273944, within(1e-7));
    assertThat(comparison.ratio().speedupLow()).isCloseTo(1.02410159, within(1e-7));
    assertThat(comparison.ratio().speedupHigh()).isCloseTo(1.38914672, within(1e-7));
  }

  /** dbi services' TPC-B under sync, worker and io_uring, at 2, 10 and 20 clients. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "934.1 933.5 943.6, 915.3 941.5 938.4, 946.7 929.4 939.4",
        "2552.8 2505.5 2542.4, 2531.7 2523.9 2515.5, 2511.1 2529.7 2573.2",
        "2997.7 2924.3 2753.9, 2930.3 2799.5 3033.5, 2942.5 3061.5 2995.2"
      })
  void publishedRunsThatDifferByNoiseHaveNoWinner(String row) {
    List<double[]> methods =
        Stream.of(row.split(", ", -1))
            .map(runs -> Stream.of(runs.split(" ", -1)).mapToDouble(Double::parseDouble).toArray())
            .toList();

    for (double[] baseline : methods) {
      assertThat(methods)
          .extracting(variant -> unpaired("oltp", baseline, variant).verdict())
          .doesNotContain(Verdict.BETTER, Verdict.WORSE);
    }
  }

  @Test
  void bestVariantComesWithThoseThatCannotBeToldFromItAndItsSettings() {
    Measured run =
        new Measured(4, "settings: {search_path: \"it's\"}")
            .with("scan", "v0", 200, 210, 190, 205)
            .with("scan", "v1", 100, 104, 98, 101)
            .with("scan", "v2", 90, 130, 85, 120)
            .with("scan", "v3", 101, 105, 99.1, 102);

    assertThat(run.analysis().bestVariants())
        .singleElement()
        .satisfies(
            best -> {
              assertThat(best.variant()).isEqualTo("v1");
              assertThat(best.tied()).containsExactly("v3", "v2");
              assertThat(best.postgresqlConf())
                  .endsWith("search_path = 'it''s'", "work_mem = '2MB'");
            });
  }

  private static Comparison compare(String workload, double[] baseline, double[] variant) {
    return new Measured(2, "")
        .with(workload, "v0", baseline)
        .with(workload, "v1", variant)
        .comparisons(workload)
        .getFirst();
  }

  private static Comparison unpaired(String workload, double[] earlier, double[] later) {
    Function<double[], List<TrialSet>> run =
        values ->
            new Measured(1, "")
                .with(workload, "v0", values).analysis().trialSets().stream()
                    .filter(each -> !each.valid().isEmpty())
                    .toList();
    return Unpaired.compare(run.apply(earlier), run.apply(later), 0.05, _ -> Map.of()).getFirst();
  }
}
