package io.pgtrial.document;

import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/**
 * Notices a number such as {@code 1,000} in one of YAML's {@code [...]} or <code>{...}</code>,
 * where its comma would silently make two values of it.
 */
final class SplitNumbers {
  private @Nullable Event last;
  private @Nullable InvalidDocument suspicion;
  private boolean spacesFollowCommas;

  /** In a mapping, the digits after the comma become a key with no value. */
  void entry(ScalarEvent key, Event value) {
    if (last instanceof ScalarEvent before
        && touch(before, key)
        && value instanceof ScalarEvent given
        && given.getValue().isEmpty()) {
      throw error(before, key);
    }
    last = value;
  }

  /**
   * {@code [8,100]} is two numbers. {@code [1,000]} is not, and neither is {@code [500, 1,500]}.
   */
  void item(Event item) {
    if (last instanceof ScalarEvent before && item instanceof ScalarEvent after) {
      if (!touch(before, after)) {
        spacesFollowCommas = true;
      } else if (after.getValue().matches("0\\d\\d")) {
        throw error(before, after);
      } else if (suspicion == null
          && before.getValue().matches("\\d{1,3}")
          && after.getValue().matches("\\d{3}")) {
        suspicion = error(before, after);
      }
    }
    last = item;
  }

  void endOfList() {
    if (suspicion != null && spacesFollowCommas) {
      throw suspicion;
    }
  }

  /** Whether two scalars are digits with only a comma between them. */
  private static boolean touch(ScalarEvent before, ScalarEvent after) {
    return before.isPlain()
        && after.isPlain()
        && before.getEndMark().orElseThrow().getIndex() + 1
            == after.getStartMark().orElseThrow().getIndex()
        && before.getValue().matches("[+-]?[\\d.]{1,20}")
        && after.getValue().matches("\\d.{0,20}");
  }

  private static InvalidDocument error(ScalarEvent before, ScalarEvent after) {
    return new InvalidDocument(
        YamlReader.lineOf(after),
        "\"%1$s,%2$s\" is ambiguous: inside [...] or {...} a comma separates values. Write %1$s%2$s or %1$s.%2$s, or put a space after the comma."
            .formatted(before.getValue(), after.getValue()));
  }
}
