package io.pgtrial.api.run;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One query, or one script of a mix, on a variant against the baseline.
 *
 * @param speedupLow with {@code speedupHigh}, 95% simultaneous over all of the scenario's
 *     statements and variants
 * @param impact the weighted share of the baseline's time that the variant gains by it; negative
 *     for a loss
 * @param answer absent for a script, and for a query that is broken
 * @param difference how the answer differs, by its columns and counts
 * @param location the log's file and line of the values with which it is broken or differs
 * @param leftOut why some or all of its calls were not compared
 * @param differingRows the first few rows that only one side returned, marked - for the baseline
 *     and + for the variant; empty unless the agent may send rows
 * @param baselineCounts like {@code variantCounts}, the {@code buffers}, {@code wal_bytes} and
 *     {@code temp_bytes} of one execution
 */
public record StatementResult(
    String workload,
    String scenario,
    String host,
    String variant,
    String baseline,
    String name,
    String text,
    Metric metric,
    int pairs,
    @Nullable Double baselineValue,
    @Nullable Double variantValue,
    @Nullable Double speedup,
    @Nullable Double speedupLow,
    @Nullable Double speedupHigh,
    @Nullable Double impact,
    boolean planChanged,
    @Nullable String baselinePlan,
    @Nullable String variantPlan,
    @Nullable Sameness answer,
    List<String> differingRows,
    @Nullable String error,
    Metrics baselineCounts,
    Metrics variantCounts,
    StatementVerdict verdict,
    @Nullable String difference,
    @Nullable String location,
    @Nullable String leftOut)
    implements OfVariant {

  /** Whether the statement fails on the variant, or returns other rows there. */
  public boolean behavesDifferently() {
    return verdict == StatementVerdict.BROKEN || answer == Sameness.DIFFERENT;
  }
}
