package io.pgtrial.api.agent;

import java.time.Instant;
import java.util.UUID;

/** An enrolled agent. */
public record Agent(UUID id, Host host, Instant enrolledAt, Instant lastSeenAt) {}
