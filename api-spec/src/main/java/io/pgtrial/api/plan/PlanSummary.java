package io.pgtrial.api.plan;

import io.pgtrial.api.Metric;
import java.util.List;
import java.util.Map;

/**
 * What a valid plan would do.
 *
 * @param leastDurationSeconds the warm-ups and durations alone, without restarts or single queries
 */
public record PlanSummary(
    String name,
    List<VariantSummary> variants,
    String baseline,
    List<ScenarioSummary> scenarios,
    int rounds,
    int trials,
    long leastDurationSeconds) {

  public record VariantSummary(String name, String postgres, Map<String, String> settings) {}

  public record ScenarioSummary(
      String workload, String scenario, Metric metric, List<String> variants) {}
}
