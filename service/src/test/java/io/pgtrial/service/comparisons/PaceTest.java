package io.pgtrial.service.comparisons;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgtrial.api.agent.Look;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.report.Wording;
import org.junit.jupiter.api.Test;

class PaceTest {
  @Test
  void eachScenarioStopsAtItsOwnFirstSettledLook() {
    Measured run =
        new Measured(2, "rounds: {min: 4, max: 16}")
            .with("scan", "v0", 200, 201, 202, 203)
            .with("scan", "v1", 100, 100, 100, 100)
            .with("oltp", "v0", 100, 100, 100, 100)
            .with("oltp", "v1", 80, 120, 90, 110);

    assertThat(run.analysis().look().finished())
        .extracting(Look.Finished::workload)
        .containsExactly("scan");
  }

  @Test
  void settledScenarioGoesOnBetweenItsLooks() {
    Measured run =
        new Measured(2, "rounds: {min: 4, max: 16}")
            .with("scan", "v0", 200, 201, 202, 203, 204)
            .with("scan", "v1", 100, 100, 100, 100, 100);

    assertThat(run.analysis().look().finished()).isEmpty();
  }

  @Test
  void inconclusiveVerdictSaysWhatIsKnownAndTheCheapestWayToSettleIt() {
    Comparison whole = noisy("").comparisons("oltp").getFirst();
    Comparison sliced = noisy("interleave: auto").comparisons("oltp").getFirst();

    assertThat(Wording.verdict(whole)).isEqualTo("inconclusive (between 4% slower and 8% faster)");
    assertThat(whole.doubts().toSettle())
        .startsWith("give it interleave: auto")
        .endsWith("if 8% does not matter to you, a plan with that margin would call it equivalent");
    assertThat(sliced.doubts().toSettle())
        .startsWith("run it again with about " + sliced.doubts().roundsNeeded() + " rounds");
    assertThat(noisy("margin: 8%").comparisons("oltp").getFirst())
        .extracting(Comparison::verdict, it -> it.doubts().toSettle())
        .containsExactly(Verdict.EQUIVALENT, null);
  }

  @Test
  void ratioThatGrowsWithinTheSlicesPutsItsSizeInDoubt() {
    Comparison drifting =
        faster().sliced("v0", 1000, 1000).sliced("v1", 1400, 1700).comparisons("oltp").getFirst();

    assertThat(drifting.doubts().sliceDrift().earlySpeedup()).isCloseTo(1.4, within(0.01));
    assertThat(drifting.doubts().sliceDrift().lateSpeedup()).isCloseTo(1.7, within(0.01));
    assertThat(Wording.verdict(drifting)).contains("size in doubt");
  }

  @Test
  void rampThatBothSidesShareIsNoDrift() {
    assertThat(
            faster()
                .sliced("v0", 900, 1000)
                .sliced("v1", 1350, 1500)
                .comparisons("oltp")
                .getFirst()
                .doubts()
                .sliceDrift())
        .isNull();
  }

  private static Measured noisy(String keys) {
    return new Measured(2, "rounds: 6\n" + keys)
        .with("oltp", "v0", 100, 100, 100, 100, 100, 100)
        .with("oltp", "v1", 95, 108, 97, 106, 99, 107);
  }

  private static Measured faster() {
    return new Measured(2, "rounds: 4")
        .with("oltp", "v0", 100, 100, 100, 100)
        .with("oltp", "v1", 150, 151, 152, 153);
  }
}
