package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** A table that a replay left otherwise on a variant than on the baseline. */
public record TableResult(@JsonUnwrapped VariantKey variantKey, @JsonUnwrapped Replayed.Table table)
    implements OfVariant {}
