package io.pgtrial.api.agent;

import org.jspecify.annotations.Nullable;

/** An agent's request to renew its lease, which also reports its progress. */
public record Heartbeat(String activity, @Nullable Long secondsLeft) {

  /**
   * The service's reply to a heartbeat.
   *
   * @param stop the run was cancelled or timed out: end the attempt now
   */
  public record Reply(boolean stop) {}
}
