package io.pgtrial.api.run;

import org.jspecify.annotations.Nullable;

/**
 * How far a run has come.
 *
 * @param activity what it is doing or waiting for
 * @param secondsLeft an estimate from the trials so far
 * @param trialsTotal a run that stops early does fewer
 */
public record Progress(
    int trialsDone, int trialsTotal, @Nullable String activity, @Nullable Long secondsLeft) {}
