package io.pgtrial.api.run;

import io.pgtrial.api.Metric;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variant against the baseline in one scenario on one host.
 *
 * @param paired by round; false between two runs, where {@code pairs} is 0 and all valid trials
 *     count
 * @param baselineValue the geometric mean over the pairs, as is {@code variantValue}
 * @param speedup above 1 when the variant is better, whichever way the metric points
 * @param speedupLow with {@code speedupHigh}, 95% simultaneous over the scenario's comparisons
 * @param roundsNeeded for an inconclusive verdict, about how many rounds in all would settle it
 * @param excluded the trials of the variant and the baseline that were not valid
 * @param failedTransactions in all trials of the variant and the baseline
 * @param lostTrials absent for a run that 0.1.0 judged
 * @param sliceDrift present if the trials were sliced, and the speedup changed within the slices
 * @param toSettle for an inconclusive verdict, the cheapest way to settle all of its scenario's
 * @param answer present for a {@code sql} workload, unless it is broken
 * @param whyNotCompared present if both sides have valid trials whose figures cannot be compared
 * @param differingRows like {@code difference}, as in {@link StatementResult}
 * @param emulated like {@code baselineEmulated}, as in {@link Evidence}
 */
public record Comparison(
    String workload,
    String scenario,
    String host,
    String variant,
    String baseline,
    Metric metric,
    boolean paired,
    int pairs,
    @Nullable Double baselineValue,
    @Nullable Double variantValue,
    @Nullable Double speedup,
    @Nullable Double speedupLow,
    @Nullable Double speedupHigh,
    Verdict verdict,
    @Nullable Integer roundsNeeded,
    Excluded excluded,
    long failedTransactions,
    Why why,
    @Nullable LostTrials lostTrials,
    @Nullable SliceDrift sliceDrift,
    @Nullable String toSettle,
    @Nullable Sameness answer,
    @Nullable List<String> differingRows,
    @Nullable String emulated,
    @Nullable String baselineEmulated,
    @Nullable String difference,
    @Nullable String whyNotCompared)
    implements OfVariant {

  public record Excluded(int invalid, int failed, int unsupported) {}

  /** Whether either side is known to have lost trials. */
  public boolean lostAny() {
    return lostTrials != null && lostTrials.any();
  }
}
