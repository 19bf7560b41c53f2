package io.pgtrial.service.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.history.History;
import io.pgtrial.report.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangePointsTest {
  private static final int SERIES = 1000;
  private static final double NOISE = 0.03;

  private final RandomGenerator random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(ints = {6, 10, 30, 100})
  void atMostOneFlatSeriesInTwentyIsFlagged(int length) {
    assertThat(
            IntStream.range(0, SERIES)
                .filter(_ -> !ChangePoints.in(series(length, _ -> 1)).isEmpty())
                .count())
        .isLessThanOrEqualTo(SERIES / 20);
  }

  @ParameterizedTest
  @CsvSource({"20, 10, 1.15", "40, 36, 1.15", "40, 5, 0.85", "100, 70, 1.15"})
  void stepOfFifteenPercentIsFoundWithinTwoPoints(int length, int at, double factor) {
    long found =
        IntStream.range(0, SERIES)
            .filter(
                _ ->
                    ChangePoints.in(series(length, index -> index < at ? 1 : factor)).stream()
                        .anyMatch(step -> Math.abs(step.index() - at) <= 2))
            .count();

    assertThat(found).isGreaterThanOrEqualTo(SERIES * 99 / 100);
  }

  @Test
  void spikeIsNoStepAndAPassingLevelIsTwo() {
    assertThat(ChangePoints.in(series(40, index -> index == 20 || index == 39 ? 3 : 1))).isEmpty();
    assertThat(ChangePoints.in(series(60, index -> index >= 20 && index < 30 ? 1.3 : 1)))
        .extracting(ChangePoints.Step::index)
        .containsExactly(20, 30);
    assertThat(ChangePoints.in(new double[] {5, 5, 5, 6, 6, 6}))
        .containsExactly(new ChangePoints.Step(3, 5, 6));
  }

  /** In a pattern, x is a run that is 50% slower. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "..........x",
        "..........xx",
        "..........xxx",
        "..........xx.",
        "..........xx..........",
        "..........x.xx",
        "..........x.xxxx",
        "xx.........."
      })
  void changePointIsNeverAtARunThatResemblesTheOneBeforeIt(String pattern) {
    int misplaced = 0;
    int found = 0;
    for (int repeat = 0; repeat < SERIES; repeat++) {
      for (ChangePoints.Step step :
          ChangePoints.in(series(pattern.length(), at -> pattern.charAt(at) == 'x' ? 1.5 : 1))) {
        if (Math.abs(Math.log(step.after() / step.before())) > Math.log(1.2)) {
          found++;
          misplaced += pattern.charAt(step.index()) == pattern.charAt(step.index() - 1) ? 1 : 0;
        }
      }
    }

    assertThat(misplaced).isZero();
    if (pattern.endsWith(".xxx")) {
      assertThat(found).isEqualTo(SERIES);
    }
  }

  @Test
  void changeOfHardwareOrKernelNearAStepIsNamedAndOneFarFromItIsNot() {
    List<Circumstances> points =
        IntStream.range(0, 20)
            .mapToObj(
                index ->
                    new Circumstances(
                        index < 11 ? "2 cores" : "4 cores",
                        index < 9 ? "6.1" : "6.8",
                        index < 3 ? "18.1" : "18.2",
                        null,
                        null))
            .toList();

    assertThat(Circumstances.explain(new ChangePoints.Step(10, 1, 2), points))
        .isEqualTo(
            new History.Change(
                1, 2, History.Cause.HARDWARE, "hardware 2 cores -> 4 cores; kernel 6.1 -> 6.8"));
    assertThat(Circumstances.explain(new ChangePoints.Step(7, 1, 2), points).cause())
        .isEqualTo(History.Cause.KERNEL);
    assertThat(Circumstances.explain(new ChangePoints.Step(16, 1, 2), points).cause())
        .isEqualTo(History.Cause.UNEXPLAINED);
  }

  @ParameterizedTest
  @CsvSource({"scan, cold-scan-ms.txt", "tps, select-only-tps.txt"})
  void manualSaysWhatIsFoundInRecordedDrift(String name, String file) throws IOException {
    double[] recorded =
        Files.readAllLines(Path.of("src/test/resources/noise", file)).stream()
            .mapToDouble(Double::parseDouble)
            .toArray();
    List<ChangePoints.Step> steps = ChangePoints.in(recorded);
    DoubleSummaryStatistics sizes =
        steps.stream()
            .mapToDouble(step -> Math.abs(step.after() / step.before() - 1))
            .summaryStatistics();

    assertThat(Files.readString(Path.of("../docs/nightly.md")))
        .contains(
            "| %s | %s | %s | %s to %s |"
                .formatted(
                    name,
                    recorded.length,
                    steps.size(),
                    Figures.share(sizes.getMin()),
                    Figures.share(sizes.getMax())));
  }

  private double[] series(int length, IntToDoubleFunction level) {
    return IntStream.range(0, length)
        .mapToDouble(
            index -> 100 * level.applyAsDouble(index) * (1 + NOISE * random.nextGaussian()))
        .toArray();
  }
}
