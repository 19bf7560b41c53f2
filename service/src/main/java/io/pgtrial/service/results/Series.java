package io.pgtrial.service.results;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.pgtrial.api.Metric;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.hipparchus.stat.StatUtils;

/**
 * The trials of one variant in one scenario on one host, in the order run.
 *
 * @param metric the primary one
 */
public record Series(
    String host,
    String workload,
    String scenario,
    Metric metric,
    String variant,
    List<Trial> trials) {
  /** For each host and scenario, the series of every variant that the plan runs there. */
  public static List<List<Series>> byScenario(Plan plan, List<Trial> trials) {
    Map<List<String>, List<Trial>> groups = group(trials);
    List<List<Series>> scenarios = new ArrayList<>();
    for (String host : trials.stream().map(Trial::host).distinct().toList()) {
      for (Scenario scenario : plan.scenarios()) {
        scenarios.add(
            plan.variantsOf(scenario).stream()
                .map(
                    variant ->
                        of(
                            groups,
                            List.of(host, scenario.workload(), scenario.name(), variant.name()),
                            scenario.metric()))
                .toList());
      }
    }
    return scenarios;
  }

  /** The series behind each of a run's results. */
  public static List<Series> behind(List<Result> results, List<Trial> trials) {
    Map<List<String>, List<Trial>> groups = group(trials);
    return results.stream()
        .map(
            each ->
                of(
                    groups,
                    List.of(each.host(), each.workload(), each.scenario(), each.variant()),
                    each.metric()))
        .toList();
  }

  /** Whatever series the trials make up, in the order of their first. */
  public static List<Series> among(List<Trial> trials, Function<Trial, Metric> metric) {
    Map<List<String>, List<Trial>> groups = group(trials);
    return groups.entrySet().stream()
        .map(group -> of(groups, group.getKey(), metric.apply(group.getValue().getFirst())))
        .toList();
  }

  /** NaN if the trial did not measure it. */
  public static double value(Trial trial, Metric metric) {
    return trial.metrics().get(metric).orElse(Double.NaN);
  }

  /** A trial's primary metric. */
  public double value(Trial trial) {
    return value(trial, metric);
  }

  public boolean isOf(Scenario other) {
    return workload.equals(other.workload()) && scenario.equals(other.name());
  }

  /** The trials that enter statistics. Ratios need a primary metric above 0. */
  public List<Trial> valid() {
    return trials.stream()
        .filter(trial -> trial.status() == TrialStatus.VALID && value(trial) > 0)
        .toList();
  }

  public double geometricMean(List<Trial> valid) {
    return StatUtils.geometricMean(valid.stream().mapToDouble(this::value).toArray());
  }

  /** The rounds that give so many observations, if as many are lost as were on the way to these. */
  public int roundsToGet(int needed, int observed) {
    return Math.ceilDiv(
        needed * trials.stream().mapToInt(Trial::round).max().orElse(observed), observed);
  }

  public int count(TrialStatus status) {
    return (int) trials.stream().filter(trial -> trial.status() == status).count();
  }

  public long failedTransactions() {
    return trials.stream()
        .mapToLong(trial -> trial.metrics().count(Metric.FAILED_TRANSACTIONS))
        .sum();
  }

  private static Map<List<String>, List<Trial>> group(List<Trial> trials) {
    return trials.stream()
        .collect(
            groupingBy(
                each -> List.of(each.host(), each.workload(), each.scenario(), each.variant()),
                LinkedHashMap::new,
                toList()));
  }

  private static Series of(Map<List<String>, List<Trial>> groups, List<String> key, Metric metric) {
    return new Series(
        key.get(0),
        key.get(1),
        key.get(2),
        metric,
        key.get(3),
        groups.getOrDefault(key, List.of()));
  }
}
