package io.pgtrial.api.run;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One second of a trial, as the warehouse has it. */
public record TrialSample(
    long trialId,
    String workload,
    String scenario,
    String variant,
    String host,
    int round,
    int second,
    Instant sampledAt,
    double tps,
    long failedTransactions,
    @Nullable Double latencyP50Ms,
    @Nullable Double latencyP99Ms) {}
