package io.pgtrial.api.client;

import org.jspecify.annotations.Nullable;

/**
 * One thing wrong with a document.
 *
 * @param place a path such as {@code workloads[1].clients}; empty for the whole document
 * @param found the offending value or key, shortened
 */
public record InputError(
    String place, @Nullable Integer line, @Nullable String found, String message) {

  /** A spreadsheet's row is known by its line, and not by its index. */
  @Override
  public String toString() {
    String where =
        line == null
            ? place
            : place.isEmpty()
                ? "line " + line
                : place.replaceFirst("^\\[\\d+]\\.", "") + " (line " + line + ")";
    return where.isEmpty() ? message : where + ": " + message;
  }
}
