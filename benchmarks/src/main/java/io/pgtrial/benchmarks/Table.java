package io.pgtrial.benchmarks;

import java.util.Collections;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints the figures as Markdown tables. */
final class Table {
  private Table() {}

  static void heading(String... titles) {
    System.out.println();
    row("%s", String.join(" | ", titles));
    row("%s", String.join(" | ", Collections.nCopies(titles.length, "---")));
  }

  /** Prints a row whose format has a bar between its cells. */
  @SuppressWarnings("AnnotateFormatMethod") // Nothing else here needs Error Prone's annotations.
  static void row(String format, @Nullable Object... values) {
    System.out.println("| " + String.format(Locale.ROOT, format, values) + " |");
  }
}
