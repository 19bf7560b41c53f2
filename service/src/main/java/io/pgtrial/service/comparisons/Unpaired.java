package io.pgtrial.service.comparisons;

import io.pgtrial.api.Groups;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Why;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares two runs. Nothing cancels what changed on the host between them. */
public final class Unpaired {
  private Unpaired() {}

  /** Each set that has its like in the earlier run. All sets have a valid trial. */
  public static List<Comparison> compare(
      List<TrialSet> earlier, List<TrialSet> later, double margin, TrialSettings settings) {
    List<Comparison> comparisons = new ArrayList<>();
    for (List<TrialSet> scenario :
        later.stream().collect(Groups.by(TrialSet::scenarioKey)).values()) {
      Map<TrialSet, TrialSet> partners = new LinkedHashMap<>();
      scenario.forEach(
          set ->
              partner(set, scenario.size(), earlier).ifPresent(found -> partners.put(set, found)));
      partners.forEach(
          (set, baseline) ->
              comparisons.add(
                  Contrast.unpaired(baseline, set, Speedup.ERROR / partners.size())
                      .comparison(
                          margin,
                          new Why(
                              new Differences(baseline.valid(), set.valid(), settings)
                                  .betweenRuns(),
                              List.of(),
                              null),
                          Optional.empty(),
                          Optional.empty())));
    }
    return comparisons;
  }

  /** The same host and variant; or, where a run leaves no choice of either, the one that it has. */
  private static Optional<TrialSet> partner(
      TrialSet set, int variantsOfScenario, List<TrialSet> earlier) {
    List<TrialSet> alike =
        earlier.stream()
            .filter(
                each ->
                    each.workload().equals(set.workload())
                        && each.scenario().equals(set.scenario())
                        && each.metric() == set.metric())
            .toList();
    boolean oneHost = alike.stream().map(TrialSet::host).distinct().count() == 1;
    List<TrialSet> onHost =
        alike.stream().filter(each -> oneHost || each.host().equals(set.host())).toList();
    boolean oneVariant = onHost.size() == 1 && variantsOfScenario == 1;
    return onHost.stream()
        .filter(each -> oneVariant || each.variant().equals(set.variant()))
        .findFirst();
  }
}
