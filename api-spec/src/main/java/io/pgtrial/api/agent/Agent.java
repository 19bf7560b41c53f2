package io.pgtrial.api.agent;

import io.pgtrial.api.Words;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An enrolled agent.
 *
 * @param runId the run that it is working on
 */
public record Agent(
    UUID id, Host host, State state, @Nullable UUID runId, Instant enrolledAt, Instant lastSeenAt) {
  public enum State {
    IDLE,
    BUSY,
    /** It finishes its assignment, and then is drained. */
    DRAINING,
    /** It takes no new work until it is resumed. */
    DRAINED,
    /** It could not put someone's server back, and takes no work until it has. */
    HALTED,
    OFFLINE;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }
}
