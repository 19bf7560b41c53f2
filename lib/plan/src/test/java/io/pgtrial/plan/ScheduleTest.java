package io.pgtrial.plan;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private final Plan plan =
      Plan.parse(
          """
          name: order
          rounds: 2
          variants: [{postgres: 18, matrix: {io_method: [sync, worker, io_uring]}}]
          workloads: [{type: seq-scan, cache: [cold, warm]}]
          """);

  @Test
  void variantsOfAScenarioRunBackToBackWithTheSameScriptSeed() {
    List<Schedule.Entry> entries = Schedule.of(plan, 7);

    assertThat(entries).hasSize(plan.trialCount());
    for (int block = 0; block < 4; block++) {
      List<Schedule.Entry> trials = entries.subList(3 * block, 3 * block + 3);
      assertThat(trials)
          .extracting(Schedule.Entry::variant)
          .containsExactlyInAnyOrderElementsOf(plan.variants());
      assertThat(trials)
          .extracting(Schedule.Entry::round, Schedule.Entry::scenario, Schedule.Entry::seed)
          .containsOnly(
              tuple(block / 2 + 1, plan.scenarios().get(block % 2), trials.getFirst().seed()));
    }
  }

  @Test
  void seedFixesTheOrder() {
    assertThat(Schedule.of(plan, 7))
        .isEqualTo(Schedule.of(plan, 7))
        .isNotEqualTo(Schedule.of(plan, 8));
  }

  @Test
  void neighbouringSeedsGiveEveryOrderAboutEquallyOften() {
    Map<List<Variant>, Long> orders =
        LongStream.range(0, 6000)
            .mapToObj(
                seed ->
                    Schedule.of(plan, seed).stream().limit(3).map(Schedule.Entry::variant).toList())
            .collect(groupingBy(order -> order, counting()));

    assertThat(orders.values())
        .hasSize(6)
        .allSatisfy(count -> assertThat(count).isBetween(880L, 1120L));
  }
}
