package io.pgtrial.postgres;

/** PostgreSQL could not be found, installed or controlled. The message is meant for the user. */
public class PostgresException extends RuntimeException {
  public PostgresException(String message) {
    super(message);
  }

  public PostgresException(String message, Throwable cause) {
    super(message, cause);
  }
}
