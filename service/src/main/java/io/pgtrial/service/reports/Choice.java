package io.pgtrial.service.reports;

import io.pgtrial.api.Groups;
import io.pgtrial.api.run.BestVariant;
import io.pgtrial.api.run.OfVariant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A server takes one configuration, so this says what each scenario's best variants come to
 * together.
 */
final class Choice {
  private Choice() {}

  /** One for each host. */
  static List<String> notes(List<BestVariant> best, String baseline) {
    boolean manyHosts = OfVariant.spanHosts(best);
    return best.stream().collect(Groups.by(BestVariant::host)).values().stream()
        .map(
            ofHost ->
                "Choosing%s: %s"
                    .formatted(
                        manyHosts ? " for " + ofHost.getFirst().host() : "",
                        advice(ofHost, baseline)))
        .toList();
  }

  private static String advice(List<BestVariant> scenarios, String baseline) {
    List<String> nowhereBeaten = new ArrayList<>(contenders(scenarios.getFirst()));
    scenarios.forEach(each -> nowhereBeaten.retainAll(contenders(each)));
    if (nowhereBeaten.contains(baseline)) {
      return "the baseline, "
          + baseline
          + ", is nowhere shown to be worse than the best, so these rounds give no ground for a change.";
    }
    if (nowhereBeaten.isEmpty()) {
      return "every variant is shown to be worse than the best in some scenario. Go by those that are most like your own load.";
    }
    return (nowhereBeaten.size() == 1
            ? "only " + nowhereBeaten.getFirst() + " is"
            : String.join(", ", nowhereBeaten) + " are")
        + " nowhere shown to be worse than the best.";
  }

  private static List<String> contenders(BestVariant best) {
    return Stream.concat(Stream.of(best.variant()), best.tied().stream()).toList();
  }
}
