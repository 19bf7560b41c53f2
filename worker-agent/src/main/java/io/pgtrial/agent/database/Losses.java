package io.pgtrial.agent.database;

import io.pgtrial.api.internal.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects what the source had and the database could not be given. Several threads may add to it.
 */
final class Losses {
  /**
   * A statement that is allowed to fail reports its failure in a notice that begins with this text.
   */
  static final String NOTICE = "pgtrial could not keep ";

  private static final int MOST_KINDS = 50;
  private static final int MAX_CAUSE = 300;

  private record Loss(int count, String firstCause) {}

  private final Map<String, Loss> byKind = new LinkedHashMap<>();

  void add(String what) {
    add(what, "");
  }

  synchronized void add(String what, String cause) {
    byKind.merge(
        byKind.size() < MOST_KINDS || byKind.containsKey(what) ? what : "more besides",
        new Loss(1, Texts.cut(cause.lines().findFirst().orElse(""), MAX_CAUSE)),
        (first, _) -> new Loss(first.count() + 1, first.firstCause()));
  }

  /** Takes in a line from the server, and returns whether it reported a loss. */
  boolean addIfReported(String notice) {
    int start = notice.indexOf(NOTICE);
    int colon = notice.indexOf(": ", start);
    if (start < 0 || colon < 0) {
      return false;
    }
    add(notice.substring(start + NOTICE.length(), colon), notice.substring(colon + 2));
    return true;
  }

  synchronized List<String> inWords() {
    return byKind.entrySet().stream()
        .map(
            entry ->
                entry.getKey()
                    + switch (entry.getValue()) {
                      case Loss(_, String cause) when cause.isEmpty() -> "";
                      case Loss(int count, String cause) when count == 1 -> " (" + cause + ")";
                      case Loss(int count, String cause) ->
                          " (%s times; first: %s)".formatted(count, cause);
                    })
        .toList();
  }
}
