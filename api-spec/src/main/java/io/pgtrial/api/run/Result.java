package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * The valid trials of one variant in one scenario on one host.
 *
 * @param value the geometric mean of the primary metric
 * @param metrics counts summed over the trials, and latencies from their merged histograms
 * @param emulated the emulated disk and limits, such as {@code gp3+2cpus}
 */
public record Result(
    @JsonUnwrapped VariantKey variantKey,
    Metric metric,
    int trials,
    double value,
    Metrics metrics,
    @Nullable String emulated)
    implements OfVariant {}
