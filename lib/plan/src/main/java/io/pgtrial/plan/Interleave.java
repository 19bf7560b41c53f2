package io.pgtrial.plan;

import static io.pgtrial.document.ValueType.DURATION;
import static io.pgtrial.document.ValueType.anyOf;

import io.pgtrial.document.Durations;
import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import io.pgtrial.document.ValueType;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Whether a scenario's variants take turns by slices, or each runs its trial whole. */
public sealed interface Interleave {
  /**
   * Switching between variants takes several milliseconds, so a shorter slice would mostly measure
   * the switch.
   */
  Duration SHORTEST_SLICE = Duration.ofMillis(10);

  ValueType<Interleave> TYPE =
      anyOf(Interleave::read, Map.of("enum", List.of("auto", "off", false)), DURATION.schema());

  record Off() implements Interleave {}

  /** The agent chooses the slices, or runs whole trials where slices would mislead. */
  record Auto() implements Interleave {}

  /** The plan gives the length of a slice's measured part. */
  record Fixed(Duration slice) implements Interleave {}

  private static Optional<Interleave> read(Field field) {
    String text = field.node() instanceof Node.Scalar scalar ? scalar.text() : "";
    Optional<Interleave> chosen =
        switch (text.strip().toLowerCase(Locale.ROOT)) {
          case "auto" -> Optional.of(new Auto());
          // Tools that read YAML 1.1 turn off into false.
          case "off", "false" -> Optional.of(new Off());
          default ->
              Durations.parse(text)
                  .filter(slice -> slice.compareTo(SHORTEST_SLICE) >= 0)
                  .map(Fixed::new);
        };
    if (chosen.isEmpty()) {
      field.expected("auto, off, or a slice's length of at least 10ms, such as 200ms");
    }
    return chosen;
  }
}
