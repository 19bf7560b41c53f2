package io.pgtrial.api.run;

import io.pgtrial.api.Metric;
import org.jspecify.annotations.Nullable;

/**
 * A variant's value of a metric beside the baseline's.
 *
 * @param baselineValue the geometric mean over the pairs
 * @param variantValue the geometric mean over the pairs
 * @param speedup above 1 when the variant is better, whichever way the metric points
 * @param speedupLow with {@code speedupHigh}, an interval that is 95% simultaneous over all such
 *     rows of the scenario; absent below 2 pairs
 */
public record Ratio(
    Metric metric,
    int pairs,
    @Nullable Double baselineValue,
    @Nullable Double variantValue,
    @Nullable Double speedup,
    @Nullable Double speedupLow,
    @Nullable Double speedupHigh) {}
