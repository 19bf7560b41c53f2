package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.pgtrial.api.Metric;
import java.util.List;

/**
 * The variant with the best value in a scenario whose variants try different settings.
 *
 * @param tied those that are not shown to be worse than it, or are shown to be within the margin
 * @param postgresqlConf its settings, as lines of that file
 */
public record BestVariant(
    @JsonUnwrapped VariantKey variantKey,
    Metric metric,
    double value,
    List<String> tied,
    List<String> postgresqlConf)
    implements OfVariant {}
