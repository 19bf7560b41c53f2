package io.pgtrial.api.internal;

import java.util.Collection;
import java.util.List;

/** Joins names into a list for use in a sentence. */
public final class Lists {
  private static final int MOST_NAMED = 6;

  private Lists() {}

  /** Gives "a", "a and b" or "a, b and c". A long list ends with the number of the rest. */
  public static String inWords(Collection<String> names) {
    List<String> all = names.stream().distinct().toList();
    if (all.size() > MOST_NAMED + 1) {
      return String.join(", ", all.subList(0, MOST_NAMED))
          + " and "
          + (all.size() - MOST_NAMED)
          + " more";
    }
    return all.size() < 2
        ? String.join("", all)
        : String.join(", ", all.subList(0, all.size() - 1)) + " and " + all.getLast();
  }
}
