package io.pgtrial.driver;

/** A job could not be carried out. The message is meant for the user. */
public final class LoadFailure extends RuntimeException {
  public LoadFailure(String message) {
    super(message);
  }

  LoadFailure(String where, Throwable cause) {
    super(where + ": " + cause.getMessage(), cause);
  }
}
