package io.pgtrial.plan;

import io.pgtrial.document.Field;

/** Counts what matrices and sweeps multiply, before it is copied into each variant and scenario. */
final class Expansion {
  private static final int MAX_ITEMS = 500_000;

  private long items;

  /** Adds to the count, and throws the document's errors once the count is past the limit. */
  void add(int more, Field source) {
    items += more;
    if (items > MAX_ITEMS) {
      source.reject(
          "the plan's variants and scenarios have more than "
              + MAX_ITEMS
              + " settings, variables and setup statements among them");
      source.throwErrors();
    }
  }
}
