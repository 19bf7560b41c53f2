package io.pgtrial.service.access;

import io.pgtrial.api.access.Role;
import io.pgtrial.api.run.Run;
import io.pgtrial.service.web.Refusal;
import java.security.Principal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Whoever a token belongs to.
 *
 * @param name the token's
 */
public record Caller(String name, Role role, @Nullable UUID agentId, String tokenSha256)
    implements Principal {
  /** The authority of an enrolled agent, as against that of a token that enrols agents. */
  static final String ENROLLED = "enrolled";

  @Override
  public String getName() {
    return name;
  }

  public void requireToBe(UUID agent) {
    if (!agent.equals(agentId)) {
      throw new Refusal(HttpStatus.FORBIDDEN, "this token belongs to another agent");
    }
  }

  /** A submitter may change only the runs of its own token's name. */
  public void requireToOwn(Run run) {
    if (role != Role.ADMIN && !name.equals(run.submittedBy())) {
      throw new Refusal(
          HttpStatus.FORBIDDEN,
          "the run was submitted by "
              + run.submittedBy()
              + "; only they or an admin may change it");
    }
  }

  String authority() {
    return agentId == null ? role.toString() : ENROLLED;
  }
}
