package io.pgtrial.api.document;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;

/** What is wrong with one document. The first error at a place is the one worth reading. */
final class Errors {
  private static final int MAX_PLACES = 200;
  private static final int MAX_WITH_REPEATS = 2000;

  private final Map<String, InputError> byPlace = new LinkedHashMap<>();
  private int added;

  /** Gives up on a document with so many that reading on would only take time. */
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
