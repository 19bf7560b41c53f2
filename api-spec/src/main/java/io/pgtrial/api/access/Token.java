package io.pgtrial.api.access;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the service knows of a token, which is not the token itself.
 *
 * @param agentId the agent that got it by enrolling
 */
public record Token(
    String name,
    Role role,
    @Nullable UUID agentId,
    Instant createdAt,
    @Nullable Instant expiresAt,
    @Nullable Instant revokedAt) {
  /**
   * Asks for a token.
   *
   * @param expiresIn a duration, or {@code never}; absent for 90 days
   */
  public record Request(String name, Role role, @Nullable String expiresIn) {}

  /** A new token. It is given this once. */
  public record Issued(String name, Role role, @Nullable Instant expiresAt, String token) {
    @Override
    public String toString() {
      return "the token " + name;
    }
  }
}
