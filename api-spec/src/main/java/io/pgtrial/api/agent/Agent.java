package io.pgtrial.api.agent;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.pgtrial.api.Words;
import java.time.Duration;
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
  /**
   * Whether its state hides that it has been silent for as long as makes any other agent offline.
   */
  @JsonIgnore
  public boolean isDrainedAndOffline() {
    return state == State.DRAINED
        && lastSeenAt.isBefore(Instant.now().minus(Duration.ofMinutes(1)));
  }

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
