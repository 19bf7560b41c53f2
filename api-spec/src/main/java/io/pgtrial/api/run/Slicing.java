package io.pgtrial.api.run;

import org.jspecify.annotations.Nullable;

/**
 * How a trial was interleaved with the other variants of its round.
 *
 * @param sliceMs how long a slice was to measure; absent for a single query, whose slice is one
 *     execution
 * @param burnInMs how long the unmeasured load before each slice was to last
 * @param earlyTps the throughput in the first halves of its slices; absent for a single query
 * @param lateTps the throughput in the second halves
 */
public record Slicing(
    @Nullable Double sliceMs,
    double burnInMs,
    @Nullable Double earlyTps,
    @Nullable Double lateTps) {}
