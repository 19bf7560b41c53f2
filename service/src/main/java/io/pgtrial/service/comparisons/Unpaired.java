package io.pgtrial.service.comparisons;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Why;
import io.pgtrial.service.results.Series;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares two runs. Nothing cancels what changed on the host between them. */
public final class Unpaired {
  private Unpaired() {}

  /** Each series that has its like in the earlier run. All series have a valid trial. */
  public static List<Comparison> compare(
      List<Series> earlier, List<Series> later, double margin, TrialSettings settings) {
    List<Comparison> comparisons = new ArrayList<>();
    for (List<Series> scenario :
        later.stream()
            .collect(
                groupingBy(
                    each -> List.of(each.host(), each.workload(), each.scenario()),
                    LinkedHashMap::new,
                    toList()))
            .values()) {
      Map<Series, Series> partners = new LinkedHashMap<>();
      scenario.forEach(
          series ->
              partner(series, scenario.size(), earlier)
                  .ifPresent(found -> partners.put(series, found)));
      partners.forEach(
          (series, baseline) ->
              comparisons.add(
                  Contrast.unpaired(baseline, series, Speedup.ERROR / partners.size())
                      .comparison(
                          margin,
                          new Why(
                              new Differences(baseline.valid(), series.valid(), settings)
                                  .betweenRuns(),
                              List.of(),
                              null))));
    }
    return comparisons;
  }

  /** The same host and variant; or, where a run leaves no choice of either, the one that it has. */
  private static Optional<Series> partner(
      Series series, int variantsOfScenario, List<Series> earlier) {
    List<Series> alike =
        earlier.stream()
            .filter(
                each ->
                    each.workload().equals(series.workload())
                        && each.scenario().equals(series.scenario())
                        && each.metric() == series.metric())
            .toList();
    boolean oneHost = alike.stream().map(Series::host).distinct().count() == 1;
    List<Series> onHost =
        alike.stream().filter(each -> oneHost || each.host().equals(series.host())).toList();
    boolean oneVariant = onHost.size() == 1 && variantsOfScenario == 1;
    return onHost.stream()
        .filter(each -> oneVariant || each.variant().equals(series.variant()))
        .findFirst();
  }
}
