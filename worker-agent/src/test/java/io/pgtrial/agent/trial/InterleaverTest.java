package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.driver.SliceResult;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Variant;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class InterleaverTest {
  private static final String MIX = "type: select-only, interleave: auto, duration: ";
  private static final String QUERY =
      "type: sql, query: SELECT 1, cache: warm, executions: 5, interleave: auto";
  private static final Interleaver.Pilot NO_PILOT = (_, _) -> fail("no pilot round was needed");

  private record FakeHost(List<Variant> variants, Optional<String> reserve)
      implements Interleaver.Host {
    @Override
    public ServerSettings settingsOf(Variant variant) {
      return null;
    }
  }

  @Test
  void planAloneDecidesWhereItCan() throws Exception {
    assertThat(pace("type: tpcb", NO_PILOT)).isEqualTo(new Pace.Whole(null));
    assertThat(pace("type: tpcb, interleave: 300ms", NO_PILOT))
        .isEqualTo(new Pace.Sliced(Duration.ofMillis(300), Duration.ofMillis(100)));
    assertThat(pace("type: queries, queries: [{text: SELECT 1}]", NO_PILOT))
        .isEqualTo(new Pace.InStep());
    assertThat(pace("type: replay, dataset: app", NO_PILOT)).isEqualTo(new Pace.InStep());
    assertThat(pace(MIX + "10s, cache: cold", NO_PILOT))
        .isEqualTo(new Pace.Whole("a cold cache is warm after the first slice"));
  }

  @Test
  void hostWithoutRoomRunsWholeTrialsUnlessThePlanDemandsSlices() throws Exception {
    assertThat(interleaver(MIX + "10s", Optional.of("no room")).pace(NO_PILOT))
        .isEqualTo(new Pace.Whole("no room"));
    assertThatThrownBy(() -> interleaver("type: tpcb, interleave: 300ms", Optional.of("no room")))
        .isInstanceOf(RunFailure.class)
        .hasMessageContaining("since no room");
  }

  @Test
  void pilotRunsOnceAndItsSlicesHoldTenLatencies() throws Exception {
    Interleaver interleaver = interleaver(MIX + "6s", Optional.empty());

    Pace chosen = interleaver.pace(pilot(TrialStatus.VALID, 2, 100));

    assertThat(chosen).isEqualTo(SliceTuner.withBurnIn(500));
    assertThat(interleaver.pace(NO_PILOT)).isEqualTo(chosen);
  }

  @Test
  void trialThatIsTooShortOrAPilotThatFailsGivesWholeTrials() throws Exception {
    assertThat(pace(MIX + "1s", pilot(TrialStatus.VALID, 2, 100)).toString())
        .contains("does not hold 3");
    assertThat(pace(MIX + "6s", pilot(TrialStatus.FAILED, 2, 100)).toString())
        .contains("failed in the pilot round");
  }

  @Test
  void onlyAQuickQueryGetsABurnIn() throws Exception {
    assertThat(pace(QUERY, pilot(TrialStatus.VALID, 1, 20)))
        .isEqualTo(new Pace.Sliced(null, Duration.ofMillis(20)));
    assertThat(pace(QUERY, pilot(TrialStatus.VALID, 1, 900)))
        .isEqualTo(new Pace.Sliced(null, Duration.ZERO));
  }

  /** Each slice of the pilot has that many transactions, and takes that long. */
  private static Interleaver.Pilot pilot(TrialStatus status, int transactions, long millis) {
    MeasuredSlice turn =
        new MeasuredSlice(
            new SliceResult(transactions, (double) millis, 0, 0, false), Duration.ofMillis(millis));
    TrialEnd end =
        new TrialEnd(
            status,
            null,
            Metrics.NONE.with(Metric.TRANSACTIONS, transactions),
            Evidence.NONE,
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            null);
    return (_, turns) ->
        plan("type: tpcb").variants().stream()
            .map(variant -> new Interleaver.Piloted(variant, Collections.nCopies(turns, turn), end))
            .toList();
  }

  private static Pace pace(String workload, Interleaver.Pilot pilot) throws Exception {
    return interleaver(workload, Optional.empty()).pace(pilot);
  }

  private static Interleaver interleaver(String workload, Optional<String> lacking)
      throws Exception {
    Plan plan = plan(workload);
    return Interleaver.of(plan.scenarios().getFirst(), new FakeHost(plan.variants(), lacking));
  }

  private static Plan plan(String workload) {
    return Plan.parse(
        "{name: a, variants: [{postgres: 17}, {postgres: 18}], workloads: [{" + workload + "}]}");
  }
}
