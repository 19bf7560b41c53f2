package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;

/**
 * How much of a workload was compared between the baseline and one variant. A query's weight is its
 * calls. Those of a statement that only describes the server are in no count.
 *
 * @param comparedCalls those whose answers were compared, whether or not they agreed
 * @param share the compared calls over all calls
 * @param timedShare the share of the calls whose times were compared
 * @param leftOut the calls whose answers were not compared, the most first
 * @param calls all but those that only describe the server
 */
public record Coverage(
    @JsonUnwrapped VariantKey variantKey,
    double calls,
    double comparedCalls,
    double share,
    double timedShare,
    List<LeftOut> leftOut)
    implements OfVariant {}
