package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** How closely a replay followed its log, on the baseline that the key names. */
public record FidelityResult(
    @JsonUnwrapped VariantKey variantKey, @JsonUnwrapped Replayed.Fidelity fidelity)
    implements OfVariant {}
