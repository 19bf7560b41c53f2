package io.pgtrial.api.run;

import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a plan.
 *
 * @param reason why the outcome is {@code error}
 * @param imported from the output of pgbench
 * @param submittedBy the name of the token
 * @param excluded kept out of change points and capacity
 */
public record Run(
    UUID id,
    String name,
    Map<String, String> labels,
    RunStatus status,
    @Nullable Outcome outcome,
    @Nullable String reason,
    long seed,
    Progress progress,
    boolean imported,
    boolean excluded,
    @Nullable String annotation,
    String submittedBy,
    Instant submittedAt,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt) {}
