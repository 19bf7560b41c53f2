package io.pgtrial.service.results;

import static java.util.stream.Collectors.groupingBy;

import io.pgtrial.api.Metric;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Variant;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The trials of one variant in one scenario on one host, in the order run. */
public record Series(String host, Scenario scenario, String variant, List<Trial> trials) {

  /** For each host and scenario, the series of every variant that the plan runs there. */
  public static List<List<Series>> byScenario(Plan plan, List<Trial> trials) {
    Map<List<String>, List<Trial>> groups =
        trials.stream()
            .collect(
                groupingBy(
                    each ->
                        List.of(each.host(), each.workload(), each.scenario(), each.variant())));
    List<List<Series>> scenarios = new ArrayList<>();
    for (String host : trials.stream().map(Trial::host).distinct().toList()) {
      for (Scenario scenario : plan.scenarios()) {
        scenarios.add(
            plan.variantsOf(scenario).stream()
                .map(Variant::name)
                .map(
                    variant ->
                        new Series(
                            host,
                            scenario,
                            variant,
                            groups.getOrDefault(
                                List.of(host, scenario.workload(), scenario.name(), variant),
                                List.of())))
                .toList());
      }
    }
    return scenarios;
  }

  /** The trials that enter statistics. Ratios need a primary metric above 0. */
  public List<Trial> valid() {
    return trials.stream()
        .filter(trial -> trial.status() == TrialStatus.VALID && value(trial) > 0)
        .toList();
  }

  /** A trial's primary metric. */
  public double value(Trial trial) {
    return trial.metrics().get(scenario.metric()).orElse(Double.NaN);
  }

  public int count(TrialStatus status) {
    return (int) trials.stream().filter(trial -> trial.status() == status).count();
  }

  public long failedTransactions() {
    return trials.stream()
        .mapToLong(trial -> trial.metrics().count(Metric.FAILED_TRANSACTIONS))
        .sum();
  }
}
