package io.pgtrial.api.agent;

import java.util.UUID;

/**
 * A run's work on one host, leased to an agent.
 *
 * @param attempt counted from 1; each lease is a new attempt
 * @param plan as it was submitted
 * @param firstRound the first round that no earlier attempt finished
 * @param leaseSeconds how long the lease lasts after each heartbeat
 */
public record Assignment(
    UUID id, UUID runId, int attempt, String plan, long seed, int firstRound, int leaseSeconds) {}
