package io.pgtrial.api.agent;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One second of a trial. A trial's samples add up to its totals.
 *
 * @param trial the trial's number within the attempt
 * @param second counted from 1
 * @param sampledAt the end of the interval
 * @param durationMs the interval's true length; the last one can be shorter or longer than a second
 */
public record Sample(
    int trial,
    int second,
    Instant sampledAt,
    double durationMs,
    long transactions,
    long failedTransactions,
    @Nullable Double latencyMeanMs,
    @Nullable Double latencyP50Ms,
    @Nullable Double latencyP99Ms,
    @Nullable Double latencyMaxMs) {

  public Sample numbered(int trial, int second) {
    return new Sample(
        trial,
        second,
        sampledAt,
        durationMs,
        transactions,
        failedTransactions,
        latencyMeanMs,
        latencyP50Ms,
        latencyP99Ms,
        latencyMaxMs);
  }
}
