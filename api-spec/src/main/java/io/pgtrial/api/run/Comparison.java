package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variant against the baseline in one scenario on one host.
 *
 * @param paired by round; false between two runs, where {@code pairs} is 0 and all valid trials
 *     count
 */
public record Comparison(
    @JsonUnwrapped VariantKey variantKey,
    String baseline,
    boolean paired,
    @JsonUnwrapped Ratio ratio,
    Verdict verdict,
    @JsonUnwrapped Doubts doubts,
    @JsonUnwrapped Losses losses,
    Why why,
    @JsonUnwrapped Answers answers,
    @JsonUnwrapped Hardware hardware)
    implements OfVariant {

  /**
   * What keeps the verdict, or its size, open.
   *
   * @param roundsNeeded for an inconclusive verdict, about how many rounds in all would settle it
   * @param toSettle for an inconclusive verdict, the cheapest way to settle all of its scenario's
   * @param sliceDrift present if the trials were sliced, and the speedup changed within the slices
   * @param whyNotCompared present if both sides have valid trials whose figures cannot be compared
   */
  public record Doubts(
      @Nullable Integer roundsNeeded,
      @Nullable String toSettle,
      @Nullable SliceDrift sliceDrift,
      @Nullable String whyNotCompared) {}

  /**
   * What the two sides left out of their figures.
   *
   * @param failedTransactions in all trials of the variant and the baseline
   * @param lostTrials absent for a run that 0.1.0 judged
   */
  public record Losses(
      Excluded excluded, long failedTransactions, @Nullable LostTrials lostTrials) {}

  /** The trials of the variant and the baseline that were not valid. */
  public record Excluded(int invalid, int failed, int unsupported) {}

  /**
   * How the one statement of a {@code sql} workload answered, as in {@link StatementResult}.
   *
   * @param answer present for a {@code sql} workload, unless it is broken
   * @param differingRows the first few rows that only one side returned, marked - for the baseline
   *     and + for the variant
   * @param difference for a {@code sql} workload, how its answer differs
   */
  public record Answers(
      @Nullable Sameness answer,
      @Nullable String difference,
      @Nullable List<String> differingRows) {}

  /**
   * The emulated disk and limits of each side.
   *
   * @param emulated such as {@code gp3+2cpus}; absent for real hardware
   */
  public record Hardware(@Nullable String emulated, @Nullable String baselineEmulated) {}

  public @Nullable Double speedup() {
    return ratio.speedup();
  }

  /** Whether either side is known to have lost trials. */
  public boolean lostAny() {
    return losses.lostTrials != null && losses.lostTrials.any();
  }
}
