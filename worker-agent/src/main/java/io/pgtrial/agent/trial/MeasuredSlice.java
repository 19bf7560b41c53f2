package io.pgtrial.agent.trial;

import io.pgtrial.driver.SliceResult;
import java.time.Duration;

/**
 * The figures of one slice of an interleaved trial.
 *
 * @param took all of it: the burn-in, the slice, reading the counters, and resuming and suspending
 */
record MeasuredSlice(SliceResult slice, Duration took) {}
