package io.pgtrial.plan;

import io.pgtrial.document.Durations;
import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The keys {@code rounds} and {@code interleave}, which both a plan and a workload may have. A part
 * is absent where neither gives it.
 */
record Pacing(@Nullable Rounds rounds, @Nullable Interleave interleave) {
  private static final int MAX_ROUNDS = 10_000;

  /**
   * Switching between variants takes several milliseconds, so a shorter slice would mostly measure
   * the switch.
   */
  private static final Duration SHORTEST_SLICE = Duration.ofMillis(10);

  static Pacing read(Field planOrWorkload) {
    return new Pacing(
        rounds(planOrWorkload.get("rounds")).orElse(null),
        interleave(planOrWorkload.get("interleave")).orElse(null));
  }

  private static Optional<Rounds> rounds(Field field) {
    if (!(field.node() instanceof Node.Mapping)) {
      return field.integer(1, MAX_ROUNDS).map(count -> Rounds.exactly(count.intValue()));
    }
    field.expectKeys(List.of("min", "max"));
    long min = field.get("min").required().integer(1, MAX_ROUNDS).orElse(1L);
    return field
        .get("max")
        .required()
        .integer(min, MAX_ROUNDS)
        .map(max -> new Rounds((int) min, max.intValue()));
  }

  private static Optional<Interleave> interleave(Field field) {
    String text = field.node() instanceof Node.Scalar scalar ? scalar.text() : "";
    Optional<Interleave> chosen =
        switch (text.strip().toLowerCase(Locale.ROOT)) {
          case "auto" -> Optional.of(new Interleave.Auto());
          // Tools that read YAML 1.1 turn off into false.
          case "off", "false" -> Optional.of(new Interleave.Off());
          default ->
              Durations.parse(text)
                  .filter(slice -> slice.compareTo(SHORTEST_SLICE) >= 0)
                  .map(Interleave.Fixed::new);
        };
    if (chosen.isEmpty() && field.isPresent()) {
      field.expected("auto, off, or a slice's length of at least 10ms, such as 200ms");
    }
    return chosen;
  }
}
