package io.pgtrial.cli;

import io.pgtrial.api.run.Outcome;

/** Ends a command with a message and an exit code. */
final class Failure extends RuntimeException {
  static final int USAGE = 2;
  static final int NOT_DONE = Outcome.ERROR.exitCode();

  final int exitCode;

  private Failure(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  static Failure usage(String message) {
    return new Failure(USAGE, message);
  }

  static Failure notDone(String message) {
    return new Failure(NOT_DONE, message);
  }
}
