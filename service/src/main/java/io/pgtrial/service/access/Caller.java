package io.pgtrial.service.access;

import io.pgtrial.api.access.Role;
import io.pgtrial.service.problems.Refusal;
import java.security.Principal;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The authenticated sender of a request.
 *
 * @param name the token's, or one that begins with {@code sso:} or {@code ci:}, as no token's can.
 *     It is what owns a run, so {@link People} never gives two people the same one
 * @param tokenSha256 absent for those whom an identity provider vouches for
 */
public record Caller(String name, Role role, @Nullable UUID agentId, @Nullable String tokenSha256)
    implements Principal {
  /** The authority of an enrolled agent, as against that of a token that enrols agents. */
  static final String ENROLLED = "enrolled";

  @Override
  public String getName() {
    return name;
  }

  public void requireToBe(UUID agent) {
    if (!agent.equals(agentId)) {
      throw Refusal.forbidden("this token belongs to another agent");
    }
  }

  /** Whether the caller is an admin, or has the name that a run or a schedule is stored under. */
  public boolean isAdminOr(String owner) {
    return role == Role.ADMIN || name.equals(owner);
  }

  /** Refuses a caller who is neither this submitter nor an admin. */
  public void requireToOwnRunOf(String submitter) {
    requireAdminOr(submitter, "the run was submitted by %s; only they or an admin may change it");
  }

  /** Refuses a caller who is neither this owner nor an admin. The owner fills the reason's %s. */
  public void requireAdminOr(String owner, String reason) {
    if (!isAdminOr(owner)) {
      throw Refusal.forbidden(reason.formatted(owner));
    }
  }

  /** The hash of the caller's token, for something that must end when the token does. */
  public String storedToken(String purpose) {
    if (tokenSha256 == null) {
      throw Refusal.forbidden(
          "only a token of this service can "
              + purpose
              + "; an admin makes one with pgtrial token create");
    }
    return tokenSha256;
  }

  String authority() {
    return agentId == null ? role.toString() : ENROLLED;
  }
}
