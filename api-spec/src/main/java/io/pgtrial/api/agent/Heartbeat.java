package io.pgtrial.api.agent;

import org.jspecify.annotations.Nullable;

/** Renews a lease and carries progress up. */
public record Heartbeat(String activity, @Nullable Long secondsLeft) {

  /**
   * The answer.
   *
   * @param stop the run was cancelled or timed out: end the attempt now
   */
  public record Reply(boolean stop) {}
}
