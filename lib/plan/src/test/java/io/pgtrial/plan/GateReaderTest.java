package io.pgtrial.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.pgtrial.document.InvalidDocument;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateReaderTest {
  private static final String PLAN =
      """
      name: gated
      variants: [{name: old, postgres: 17}, {name: new, postgres: 18}, {name: other, postgres: 18, workloads: scan}]
      workloads:
        - {name: oltp, type: tpcb, clients: [2, 10], cache: [warm, cold]}
        - {name: scan, type: seq-scan}
      """;

  @Test
  void regressionGateCoversEveryScenarioOfEveryVariantButTheBaseline() {
    assertThat(covered("{workload: oltp, max_regression: 5%}"))
        .containsExactly(
            "cache=warm,clients=2 new tps", "cache=warm,clients=10 new tps",
            "cache=cold,clients=2 new tps", "cache=cold,clients=10 new tps");
  }

  @Test
  void maxAndMinCoverTheBaselineToo() {
    assertThat(covered("{workload: scan, max: 20}"))
        .containsExactly(
            "default old elapsed_ms", "default new elapsed_ms", "default other elapsed_ms");
  }

  @Test
  void variantAndSomeOfTheSweptKeysNarrowIt() {
    assertThat(
            covered(
                "{workload: oltp, scenario: 'Clients = 10', variant: old, metric: latency_p99_ms, max: 20}"))
        .containsExactly(
            "cache=warm,clients=10 old latency_p99_ms", "cache=cold,clients=10 old latency_p99_ms");
  }

  @Test
  void termsComeFromTheGateOrElseFromThePlan() {
    assertThat(
            Plan.parse(
                    PLAN
                        + """
                        min_coverage: 80%
                        gates:
                          - {workload: scan, variant: new, max: 1}
                          - {workload: scan, variant: new, max: 2, answers: any, min_coverage: 0%}
                          - {workload: scan, variant: new, max: 3, accept: [one, two]}
                        """)
                .gates())
        .extracting(Gate::terms)
        .containsExactly(
            new GateTerms(false, Set.of(), 0.8),
            new GateTerms(true, Set.of(), 0),
            new GateTerms(false, Set.of("one", "two"), 0.8));
    assertThat(gated("{workload: scan, max: 1}").gates().getFirst().terms().minCoverage())
        .isEqualTo(0.9);
  }

  @Test
  void timeMayRegressByMoreThanAHundredPercent() {
    assertThat(gated("{workload: scan, max_regression: 250%}").gates())
        .extracting(Gate::limit)
        .containsOnly(2.5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          workload: olpt, max: 1                               | gates[0].workload       | Did you mean "oltp"?
          workload: oltp                                       | gates[0]                | needs max_regression, max or min
          workload: oltp, answers: any                         | gates[0]                | needs max_regression, max or min
          workload: oltp, max: 1, min_coverage: 101%           | gates[0].min_coverage   | from 0% to 100%
          workload: oltp, max_regression: 5                    | gates[0].max_regression | such as 5%
          workload: oltp, max_regression: 100%                 | gates[0].max_regression | could never fail
          workload: oltp, metric: wal_bytes, max_regression: 0 | gates[0].max_regression | with max or min
          workload: oltp, min: 2, max: 1                       | gates[0].min            | nothing could pass
          workload: oltp, scenario: clients=1, min: 1          | gates[0].scenario       | cache=warm,clients=2
          workload: oltp, variant: old, max_regression: 5%     | gates[0].variant        | compare with the baseline
          workload: oltp, variant: other, min: 1               | gates[0].variant        | does not run the workload
          workload: oltp, variant: nwe, min: 1                 | gates[0].variant        | Did you mean "new"?
          workload: scan, metric: tps, min: 1                  | gates[0].metric         | needs a duration
          """)
  void gateThatCouldJudgeNothingIsRefused(String keys, String place, String message) {
    assertThat(catchThrowableOfType(InvalidDocument.class, () -> gated("{" + keys + "}")).errors())
        .singleElement()
        .satisfies(
            error -> {
              assertThat(error.place()).isEqualTo(place);
              assertThat(error.message()).contains(message);
            });
  }

  @Test
  void gatedPlanStopsEarlyByDefault() {
    assertThat(gated("{workload: scan, max: 1}").rounds()).isEqualTo(new Rounds(6, 30));
    assertThatThrownBy(() -> Plan.parse(PLAN + "rounds: {min: 9, max: 8}"))
        .hasMessageContaining("rounds.max");
  }

  @ParameterizedTest
  @CsvSource({
    "10, 10, 10",
    "6, 7, 6 7",
    "6, 12, 6 12",
    "6, 30, 6 10 18 30",
    "1, 10000, 1 10 100 1000 10000"
  })
  void looksAreFixedByTheRange(int min, int max, String looks) {
    assertThat(new Rounds(min, max).looks().stream().map(String::valueOf))
        .containsExactly(looks.split(" ", -1));
  }

  @Test
  void matchIsRefusedOnTheBaselineAndBesideAValueOfItsOwn() {
    assertThatThrownBy(
            () ->
                Plan.parse(
                    PLAN.replace("postgres: 17", "postgres: 17, match: jit")
                        .replace("name: new", "name: new, match: [JIT], settings: {jit: off}")))
        .hasMessageContainingAll(
            "cannot match itself", "variants[1].match[0]", "a value of its own");
  }

  private static Plan gated(String gate) {
    return Plan.parse(PLAN + "gates: [" + gate + "]");
  }

  private static List<String> covered(String gate) {
    return gated(gate).gates().stream()
        .map(each -> each.scenario().name() + " " + each.variant().name() + " " + each.metric())
        .toList();
  }
}
