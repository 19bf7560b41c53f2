package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.pgtrial.api.Metrics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The highest rate that one variant both achieved and served within the {@code slo}, on one host.
 *
 * @param variantKey its scenario has the swept values other than the rate
 * @param instanceClass what the planner's prices call the machine
 * @param capacityTps absent if no rate qualified
 * @param atLeast the highest rate that was tried qualified
 * @param lowTps with {@code highTps}, the least and the most that a single round gave; 0 for none
 * @param searched the rates came from {@code rate: auto}
 * @param emulated the emulated disk and limits, such as {@code gp3+2cpus}; the instance class then
 *     ends with a plus sign and this
 * @param notEstablished why the trials show neither a capacity nor that no rate meets the slo
 * @param warnings the run's notes that bear on this figure
 */
public record Capacity(
    @JsonUnwrapped VariantKey variantKey,
    String instanceClass,
    @Nullable String datasetVersion,
    Slo slo,
    @Nullable Double capacityTps,
    boolean atLeast,
    double lowTps,
    double highTps,
    int rounds,
    boolean searched,
    List<Rate> rates,
    @Nullable String emulated,
    @Nullable String notEstablished,
    List<String> warnings)
    implements OfVariant {
  /**
   * One rate, over all of its valid trials.
   *
   * @param metrics the tps achieved, and latencies from the merged histograms
   */
  public record Rate(
      double rate, String scenario, int trials, Metrics metrics, boolean qualified) {}

  /** Whether some round fell so far short that another run may well not confirm the capacity. */
  public static boolean isUnsteady(@Nullable Double capacityTps, @Nullable Double lowTps) {
    return capacityTps != null && lowTps != null && lowTps < 0.75 * capacityTps;
  }

  /** Whether a trial achieved its rate, with few enough failures. */
  public static boolean achieved(TrialStatus status, Evidence evidence) {
    return status == TrialStatus.VALID && !evidence.flags().contains(Evidence.RATE_NOT_REACHED);
  }
}
