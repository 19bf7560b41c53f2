package io.pgtrial.plan;

import io.pgtrial.document.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The earlier points of its own series that a gate judges a result against, in place of a baseline.
 *
 * @param labels the runs must have these
 * @param last how many of the latest points count
 */
public record Against(Map<String, String> labels, int last) {
  /** Fewer points say too little about how much the series varies. */
  public static final int FEWEST_POINTS = 3;

  static final List<String> KEYS = List.of("labels", "last");

  private static final long DEFAULT_POINTS = 7;
  private static final int MOST_POINTS = 1000;

  static Optional<Against> read(Field field) {
    return field.isPresent() && field.expectKeys(KEYS)
        ? Optional.of(
            new Against(
                field.get("labels").textEntries(),
                field
                    .get("last")
                    .integer(FEWEST_POINTS, MOST_POINTS)
                    .orElse(DEFAULT_POINTS)
                    .intValue()))
        : Optional.empty();
  }
}
