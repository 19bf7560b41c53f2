package io.pgtrial.service.access;

import io.pgtrial.service.web.Refusal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Whoever a token belongs to.
 *
 * @param role {@code admin} or {@code agent}
 */
public record Caller(String role, @Nullable UUID agentId) {
  static final String ADMIN = "admin";
  static final String AGENT = "agent";

  public void requireToBe(UUID agent) {
    if (!agent.equals(agentId)) {
      throw new Refusal(HttpStatus.FORBIDDEN, "this token belongs to another agent");
    }
  }
}
