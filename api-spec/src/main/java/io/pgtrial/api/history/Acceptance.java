package io.pgtrial.api.history;

import java.time.Instant;
import java.util.UUID;

/**
 * Someone's word that a run which was past the limit of a gate against history is the new normal.
 */
public record Acceptance(UUID runId, String acceptedBy, Instant acceptedAt) {}
