package io.pgtrial.api.run;

/**
 * A speedup that depends on the position in the slice, so that its size is in doubt. Longer slices
 * would give one nearer to the late figure, or beyond it.
 *
 * @param earlySpeedup the ratio of the throughputs in the first halves of the slices
 * @param lateSpeedup the ratio in the second halves
 */
public record SliceDrift(double earlySpeedup, double lateSpeedup) {}
