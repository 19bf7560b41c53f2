package io.pgtrial.api.plan;

import io.pgtrial.api.document.Field;
import java.util.List;

/**
 * Calls of an application that were not compared, for one reason.
 *
 * @param calls in the unit of the queries' weights
 */
public record LeftOut(String reason, double calls) {
  static final List<String> KEYS = List.of("reason", "calls");

  private static final int MAX_REASONS = 100;
  private static final long MAX_CALLS = 1_000_000_000_000_000L;

  static List<LeftOut> read(Field list) {
    if (list.items().size() > MAX_REASONS) {
      list.reject("left_out has at most " + MAX_REASONS + " reasons");
      return List.of();
    }
    return list.items().stream()
        .filter(item -> item.expectKeys(KEYS))
        .map(
            item ->
                new LeftOut(
                    item.get("reason").required().name().orElse(""),
                    item.get("calls").required().number(0, MAX_CALLS).orElse(0.0)))
        .toList();
  }
}
