package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.driver.SliceResult;
import io.pgtrial.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SliceTunerTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          alike variants get the shortest slice       | 1600ms | 1000 | 1000 | 1000 | 5   | 100
          a long trial gets longer ones               | 8s     | 1000 | 1000 | 1000 | 5   | 500
          but none over a second                      | 10min  | 1000 | 1000 | 1000 | 5   | 1000
          slow transactions need ten to a slice       | 2s     | 200  | 200  | 200  | 5   | 200
          a slow changeover must be a small part      | 2s     | 1000 | 1000 | 1000 | 100 | 400
          a large effect must keep its size           | 2s     | 1000 | 1500 | 1500 | 5   | 500
          a ramp on one side doubles the slice        | 2s     | 1000 | 900  | 1100 | 5   | 200
          """)
  void sliceIsOnlyAsShortAsTheMeasurementsAllow(
      String why,
      String duration,
      int baselineTps,
      int earlyTps,
      int lateTps,
      int changeoverMillis,
      int expectedMillis) {
    SliceTuner tuner = tuner(duration);

    tuner.learn(
        SliceTuner.FIRST_GUESS,
        Map.of(
            "a",
            turns(baselineTps, baselineTps, changeoverMillis),
            "b",
            turns(earlyTps, lateTps, changeoverMillis)));

    assertThat(tuner.fitsEnoughSlices()).isTrue();
    assertThat(tuner.pace()).as(why).isEqualTo(SliceTuner.withBurnIn(expectedMillis));
  }

  @Test
  void trialTooShortForThreeSoundSlicesIsNotSliced() {
    SliceTuner tuner = tuner("1s");

    tuner.learn(
        SliceTuner.FIRST_GUESS, Map.of("a", turns(1000, 1000, 5), "b", turns(2000, 2000, 5)));

    assertThat(tuner.fitsEnoughSlices()).isFalse();
  }

  private static SliceTuner tuner(String duration) {
    return new SliceTuner(
        Plan.parse(
                "{name: a, variants: [{postgres: 18}], workloads: [{type: tpcb, clients: 4, duration: "
                    + duration
                    + "}]}")
            .scenarios()
            .getFirst()
            .job());
  }

  private static List<MeasuredSlice> turns(int earlyTps, int lateTps, int changeoverMillis) {
    return Collections.nCopies(
        8,
        new MeasuredSlice(
            new SliceResult((earlyTps + lateTps) / 20, 100, earlyTps / 20.0, 50, false),
            SliceTuner.FIRST_GUESS.burnIn().plusMillis(100 + changeoverMillis)));
  }
}
