package io.pgtrial.service.reports;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.BestVariant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChoiceTest {
  /** Each scenario lists its best variant, and then those tied with it. */
  @ParameterizedTest
  @CsvSource({
    "a base; b base, no ground for a change",
    "a b; b base, only b is nowhere shown",
    "a b; b a, 'a, b are nowhere shown'",
    "a; base, worse than the best in some scenario"
  })
  void adviceHoldsOverEveryScenario(String scenarios, String advice) {
    List<BestVariant> best =
        Stream.of(scenarios.split("; ", -1))
            .map(names -> List.of(names.split(" ", -1)))
            .map(
                names ->
                    new BestVariant(
                        "w",
                        names.toString(),
                        "h",
                        names.getFirst(),
                        Metric.TPS,
                        1,
                        names.subList(1, names.size()),
                        List.of()))
            .toList();

    assertThat(Choice.notes(best, "base")).singleElement().asString().contains(advice);
  }
}
