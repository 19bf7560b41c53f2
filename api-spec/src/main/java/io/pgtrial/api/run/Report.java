package io.pgtrial.api.run;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Everything known about a run. Results, comparisons and gates are empty until it ends: a verdict
 * that is looked at after every round is wrong more often than its interval says.
 *
 * @param gates empty for a plan without gates
 * @param trials in the order run
 * @param recommendations one for each host, unless a gate or a capacity is the answer; absent from
 *     a service of 0.1.0
 * @param coverage for each variant of a workload whose answers are compared
 * @param statements worst first; absent from a service of 0.1.0
 */
public record Report(
    UUID id,
    String name,
    Map<String, String> labels,
    RunStatus status,
    @Nullable Outcome outcome,
    @Nullable String reason,
    long seed,
    double margin,
    boolean imported,
    boolean excluded,
    @Nullable String annotation,
    String submittedBy,
    Instant submittedAt,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    List<Comparison> comparisons,
    List<Result> results,
    List<GateResult> gates,
    List<BestVariant> bestVariants,
    List<Capacity> capacities,
    List<Scalability> scalability,
    List<String> notes,
    List<Trial> trials,
    @Nullable List<Recommendation> recommendations,
    @Nullable List<StatementResult> statements,
    List<Coverage> coverage) {}
