package io.pgtrial.api.agent;

import java.util.UUID;

/** A new agent's identity. The token is given this once; the service keeps only its hash. */
public record Enrolment(UUID id, String token) {
  @Override
  public String toString() {
    return "agent " + id;
  }
}
