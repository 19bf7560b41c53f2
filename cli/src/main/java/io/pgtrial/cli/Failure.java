package io.pgtrial.cli;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.cli.local.LaunchFailure;
import java.io.IOException;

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

  /** Gives any exception its message and exit code. */
  static Failure of(Exception failure) {
    return switch (failure) {
      case Failure own -> own;
      case ServiceException _ when Thread.interrupted() -> notDone("interrupted");
      // The status 422 means a valid plan that no agent can take.
      case ServiceException refusal when refusal.isTransient() || refusal.status() == 422 ->
          notDone(requireNonNull(refusal.getMessage()));
      case ServiceException refusal -> usage(requireNonNull(refusal.getMessage()));
      case InterruptedException _ -> notDone("interrupted");
      case LaunchFailure launch -> notDone(requireNonNull(launch.getMessage()));
      case IOException io -> notDone(io.toString());
      default -> {
        failure.printStackTrace();
        yield notDone("this is a bug: " + failure);
      }
    };
  }
}
