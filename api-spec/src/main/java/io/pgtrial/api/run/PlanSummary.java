package io.pgtrial.api.run;

import io.pgtrial.api.Metric;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a valid plan would do.
 *
 * @param rounds like {@code trials}, at most
 * @param looks the rounds after which any scenario may end
 * @param gates counted for each variant and scenario that one covers
 * @param leastDurationSeconds the warm-ups and durations alone, without restarts or single queries
 * @param trials at most, on one host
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

  /**
   * One scenario of the plan.
   *
   * @param looks the rounds after which it may end
   * @param interleave {@code off}, {@code auto} or a slice's length
   * @param whyWhole why {@code auto} will run whole trials, if the plan alone shows it
   */
  public record ScenarioSummary(
      String workload,
      String scenario,
      Metric metric,
      List<String> variants,
      List<Integer> looks,
      String interleave,
      @Nullable String whyWhole) {}
}
