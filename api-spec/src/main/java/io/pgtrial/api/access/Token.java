package io.pgtrial.api.access;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The stored description of a token. It does not include the secret.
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
   * A request for a new token.
   *
   * @param expiresIn a duration, or {@code never}; absent for 90 days
   */
  public record Request(String name, Role role, @Nullable String expiresIn) {}

  /** A new token with its secret, which the service never shows again. */
  public record Issued(String name, Role role, @Nullable Instant expiresAt, String token) {
    @Override
    public String toString() {
      return "the token " + name;
    }
  }
}
