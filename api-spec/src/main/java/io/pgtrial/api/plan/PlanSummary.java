package io.pgtrial.api.plan;

import io.pgtrial.api.Metric;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a valid plan would do.
 *
 * @param rounds like {@code trials}, at most
 * @param looks the rounds after which the run may end
 * @param gates counted for each variant and scenario that one covers
 * @param leastDurationSeconds the warm-ups and durations alone, without restarts or single queries
 */
public record PlanSummary(
    String name,
    List<VariantSummary> variants,
    String baseline,
    List<ScenarioSummary> scenarios,
    int rounds,
    List<Integer> looks,
    int trials,
    int gates,
    long leastDurationSeconds) {

  public record VariantSummary(
      String name,
      @Nullable String postgres,
      @Nullable String target,
      Map<String, String> settings) {}

  public record ScenarioSummary(
      String workload, String scenario, Metric metric, List<String> variants) {}
}
