package io.pgtrial.api.agent;

import java.util.UUID;

/** A new agent's identity. The service shows the token only once, and keeps only its hash. */
public record Enrolment(UUID id, String token) {
  @Override
  public String toString() {
    return "agent " + id;
  }
}
