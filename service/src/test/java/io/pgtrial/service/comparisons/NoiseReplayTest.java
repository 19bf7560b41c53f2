package io.pgtrial.service.comparisons;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Words;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Replays recorded noise as randomised runs, through the code that judges real ones. Nothing
 * changed while either series was recorded, so every difference is the one that the test puts in.
 */
@Tag("slow")
class NoiseReplayTest {
  private static final int RUNS = 2000;
  private static final double AT_MOST = 0.05 + 2 * Math.sqrt(0.05 * 0.95 / RUNS);
  private static final String EARLY = "{min: 6, max: 30}";

  enum Noise {
    SCAN("cold-scan-ms.txt", "scan"),
    TPS("select-only-tps.txt", "oltp");

    private final String file;
    private final String workload;

    Noise(String file, String workload) {
      this.file = file;
      this.workload = workload;
    }
  }

  /** Shares of the runs. */
  private record Rates(double anyWinner, double worse, double gateFailed, double gatePassed) {}

  static Stream<Arguments> designs() {
    return Stream.of(Noise.values())
        .flatMap(
            noise ->
                Stream.of(2, 4)
                    .flatMap(
                        variants ->
                            Stream.of("10", EARLY)
                                .map(rounds -> Arguments.of(noise, variants, rounds))));
  }

  @ParameterizedTest
  @MethodSource("designs")
  void noiseAloneNamesAWinnerOrFailsAGateInAtMostOneRunOfTwenty(
      Noise noise, int variants, String rounds) throws IOException {
    Rates rates = replay(noise, variants, rounds, 0);

    assertThat(rates.anyWinner()).isPositive().isLessThanOrEqualTo(AT_MOST);
    assertThat(rates.gateFailed()).isPositive().isLessThanOrEqualTo(AT_MOST);
  }

  @ParameterizedTest
  @MethodSource("designs")
  void slowdownOfTenPercentPassesAGateOfFiveInAtMostOneRunOfTwenty(
      Noise noise, int variants, String rounds) throws IOException {
    assertThat(replay(noise, variants, rounds, 0.1).gatePassed()).isLessThanOrEqualTo(0.05);
  }

  @Test
  void publishedRatesAreThoseOfTheReplay() throws IOException {
    StringBuilder table = new StringBuilder();
    for (Noise noise : Noise.values()) {
      for (String rounds : List.of("6", "10", "30", "90", EARLY)) {
        Rates same = replay(noise, 2, rounds, 0);
        Rates slower = replay(noise, 2, rounds, 0.1);
        table.append(
            DoubleStream.of(
                    same.anyWinner(),
                    same.gateFailed(),
                    same.gatePassed(),
                    slower.gatePassed(),
                    slower.worse(),
                    replay(noise, 2, rounds, 0.25).worse())
                .mapToObj(rate -> String.format(Locale.ROOT, "%.1f%%", 100 * rate))
                .collect(
                    joining(" | ", "| " + Words.of(noise) + " | `" + rounds + "` | ", " |\n")));
      }
    }

    Files.writeString(Path.of("target/detection-rates.md"), table);
    assertThat(Files.readString(Path.of("../docs/statistics.md"))).contains(table);
  }

  /** The last variant is slower by that share, in the terms of {@code max_regression}. */
  private static Rates replay(Noise noise, int variants, String rounds, double slowdown)
      throws IOException {
    double[] recorded =
        Files.readAllLines(Path.of("src/test/resources/noise", noise.file)).stream()
            .mapToDouble(Double::parseDouble)
            .toArray();
    Plan plan =
        new Measured(
                variants,
                "rounds: "
                    + rounds
                    + "\ngates: [{workload: "
                    + noise.workload
                    + ", max_regression: 5%}]")
            .plan;
    double factor = noise == Noise.TPS ? 1 - slowdown : 1 + slowdown;
    RandomGenerator random = new SplittableRandom(1);
    int[] counts = new int[4];
    for (int run = 0; run < RUNS; run++) {
      Analysis analysis = run(plan, noise.workload, recorded, factor, random);
      List<Verdict> verdicts =
          analysis
              .ofAll(scenario -> scenario.contrasts("v0"))
              .map(each -> each.verdict(plan.margin()))
              .toList();
      List<Outcome> gates =
          analysis.ofAll(ScenarioAnalysis::judges).map(GateJudge::outcome).toList();
      counts[0] += verdicts.contains(Verdict.BETTER) || verdicts.contains(Verdict.WORSE) ? 1 : 0;
      counts[1] += verdicts.contains(Verdict.WORSE) ? 1 : 0;
      counts[2] += gates.contains(Outcome.FAILED) ? 1 : 0;
      counts[3] += gates.getLast() == Outcome.PASSED ? 1 : 0;
    }
    double[] rates = IntStream.of(counts).mapToDouble(count -> (double) count / RUNS).toArray();
    return new Rates(rates[0], rates[1], rates[2], rates[3]);
  }

  /** Consecutive recorded values go to each round's variants in random order, as on a real host. */
  private static Analysis run(
      Plan plan, String workload, double[] recorded, double factor, RandomGenerator random) {
    Measured measured = new Measured(plan);
    List<Variant> order = new ArrayList<>(plan.variants());
    int next = random.nextInt(recorded.length - order.size() * plan.rounds().max() + 1);
    int round = 1;
    for (int look : plan.rounds().looks()) {
      for (; round <= look; round++) {
        Collections.shuffle(order, random);
        for (Variant variant : order) {
          double value =
              recorded[next++]
                  * (variant.name().equals(plan.variants().getLast().name()) ? factor : 1);
          measured.trials.add(
              Measured.trial(workload, variant.name(), 1, round, TrialStatus.VALID, value));
        }
      }
      if (look < plan.rounds().max() && !measured.analysis().look().finished().isEmpty()) {
        break;
      }
    }
    return measured.analysis();
  }
}
