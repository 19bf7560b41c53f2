package io.pgtrial.api.internal.plan;

import io.pgtrial.api.document.InputError;
import io.pgtrial.api.document.InvalidDocument;
import io.pgtrial.api.plan.Plan;
import java.util.List;
import java.util.Map;

/**
 * The checks on a new run that stored plans, which are parsed again for their reports, need not
 * pass.
 */
public final class Submissions {
  /** Every list of runs and every point of history carries its run's labels. */
  private static final int MAX_LABEL_CHARACTERS = 1 << 16;

  private Submissions() {}

  /** Returns the plan, or throws {@link InvalidDocument}. */
  public static Plan check(Plan plan) {
    checkLabels(plan.labels());
    return plan;
  }

  public static void checkLabels(Map<String, String> labels) {
    if (labels.entrySet().stream()
            .mapToLong(label -> label.getKey().length() + (long) label.getValue().length())
            .sum()
        > MAX_LABEL_CHARACTERS) {
      throw new InvalidDocument(
          List.of(
              new InputError(
                  "labels",
                  null,
                  null,
                  "labels have at most " + MAX_LABEL_CHARACTERS + " characters in all")));
    }
  }
}
