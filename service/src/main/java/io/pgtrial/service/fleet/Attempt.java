package io.pgtrial.service.fleet;

import java.util.UUID;

/**
 * One lease of an assignment.
 *
 * @param current whether its results still count: no later attempt has begun, and the assignment
 *     has not ended
 */
record Attempt(
    UUID assignmentId,
    int attempt,
    UUID runId,
    String host,
    UUID agentId,
    int lastBatch,
    int finishedRound,
    boolean current) {}
