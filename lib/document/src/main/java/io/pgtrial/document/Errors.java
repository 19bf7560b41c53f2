package io.pgtrial.document;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.client.InputError;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Collects a document's errors. Only the first error at each place is kept, since later ones
 * usually follow from it.
 */
final class Errors {
  private static final int MAX_PLACES = 200;
  private static final int MAX_WITH_REPEATS = 2000;

  private final Map<String, InputError> byPlace = new LinkedHashMap<>();
  private int added;

  /**
   * Records an error, and throws all of them once there are so many that reading on would only take
   * time.
   */
  void add(InputError error) {
    byPlace.putIfAbsent(error.place(), error);
    if (byPlace.size() == MAX_PLACES || ++added == MAX_WITH_REPEATS) {
      throwAny();
    }
  }

  void throwAny() {
    if (!byPlace.isEmpty()) {
      throw new InvalidDocument(
          byPlace.values().stream()
              .sorted(comparing(error -> requireNonNullElse(error.line(), Node.NO_LINE)))
              .toList());
    }
  }
}
