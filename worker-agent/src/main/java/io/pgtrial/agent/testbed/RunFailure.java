package io.pgtrial.agent.testbed;

/** The run cannot be done on this host. The message says what happened, where, and what to do. */
public final class RunFailure extends RuntimeException {
  public RunFailure(String message) {
    super(message);
  }
}
