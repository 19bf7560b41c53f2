package io.pgtrial.cli.local;

/** A program did not start, or did not keep running. */
public final class LaunchFailure extends RuntimeException {
  LaunchFailure(String message) {
    super(message);
  }
}
