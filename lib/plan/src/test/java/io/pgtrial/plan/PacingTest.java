package io.pgtrial.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pgtrial.document.InvalidDocument;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacingTest {
  @Test
  void workloadsKeysOutrankThePlans() {
    Plan plan =
        plan(
            "interleave: AUTO, rounds: 5",
            "{type: tpcb}, {name: own, type: tpcb, interleave: 200 ms, rounds: {min: 2, max: 8}}, {name: whole, type: tpcb, interleave: off}");

    assertThat(plan.scenarios())
        .extracting(Scenario::interleave, plan::roundsOf)
        .containsExactly(
            tuple(new Interleave.Auto(), Rounds.exactly(5)),
            tuple(new Interleave.Fixed(Duration.ofMillis(200)), new Rounds(2, 8)),
            tuple(new Interleave.Off(), Rounds.exactly(5)));
    assertThat(Schedule.of(plan, 1)).hasSize(2 * (5 + 8 + 5)).hasSize(plan.trialCount());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type: seq-scan, executions: 3, interleave: 100ms | a cold cache is warm after the first slice
          type: tpcb, rate: 100, interleave: 100ms         | would let a backlog drain
          type: load, cache: warm, interleave: 100ms       | cannot be cut into slices
          type: tpcb, interleave: 5ms                      | at least 10ms
          type: tpcb, interleave: true                     | auto, off, or a slice
          type: tpcb, rounds: {min: 9, max: 3}             | from 9
          """)
  void paceThatCannotBeHadIsRefusedWithItsCause(String workload, String cause) {
    assertThatThrownBy(() -> plan("rounds: 5", "{" + workload + "}"))
        .isInstanceOf(InvalidDocument.class)
        .hasMessageContaining(cause);
  }

  private static Plan plan(String keys, String workloads) {
    return Plan.parse(
        "{name: a, "
            + keys
            + ", variants: [{postgres: 17}, {postgres: 18}], workloads: ["
            + workloads
            + "]}");
  }
}
