package io.pgtrial.plan;

import static io.pgtrial.document.ValueType.TEXTS;
import static io.pgtrial.document.ValueType.integer;
import static io.pgtrial.document.ValueType.mapping;

import io.pgtrial.document.Key;
import io.pgtrial.document.Keys;
import io.pgtrial.document.ValueType;
import java.util.Map;

/**
 * The earlier points of its own series that a gate judges a result against, in place of a baseline.
 *
 * @param labels the runs must have these
 * @param last how many of the latest points count
 */
public record Against(Map<String, String> labels, int last) {
  /** Fewer points say too little about how much the series varies. */
  public static final int FEWEST_POINTS = 3;

  private static final Keys KEYS = new Keys();
  private static final Key<Map<String, String>> LABELS =
      KEYS.add("labels", TEXTS, "Only runs with these labels count.");
  private static final Key<Integer> LAST =
      KEYS.add(
          Key.of("last", integer(FEWEST_POINTS, 1000), "How many of the latest points count.")
              .orElse(7));

  static final ValueType<Against> TYPE =
      mapping(KEYS, given -> new Against(given.find(LABELS).orElse(Map.of()), given.get(LAST)));
}
