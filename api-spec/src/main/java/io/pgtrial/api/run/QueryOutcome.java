package io.pgtrial.api.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query did in a trial, apart from how long it took.
 *
 * @param answers one for each time that it was executed to take its answer
 * @param error the first that it met
 * @param failedValues the positions of the lists of values that it failed with, counted from 1
 */
public record QueryOutcome(
    @Nullable String queryPlan,
    List<Digest> answers,
    @Nullable String error,
    List<Integer> failedValues) {}
