package io.pgtrial.api.client;

import io.pgtrial.api.document.InputError;
import java.time.Duration;
import java.util.List;

/** The service refused a request, or did not answer it. */
public final class ServiceException extends RuntimeException {
  public static final int UNAUTHORIZED = 401;

  private static final int NO_ANSWER = 0;

  private final int status;
  private final List<InputError> errors;
  private final Duration retryAfter;

  ServiceException(int status, String message, List<InputError> errors, Duration retryAfter) {
    super(message);
    this.retryAfter = retryAfter;
    this.status = status;
    this.errors = errors;
  }

  ServiceException(String message, Throwable cause) {
    super(message, cause);
    this.status = NO_ANSWER;
    this.errors = List.of();
    this.retryAfter = Duration.ZERO;
  }

  public int status() {
    return status;
  }

  public List<InputError> errors() {
    return errors;
  }

  /** How long the service asked to be left alone; zero if it did not. */
  public Duration retryAfter() {
    return retryAfter;
  }

  /** Whether the same request may succeed later. */
  public boolean isTransient() {
    return status == NO_ANSWER || status == 408 || status == 429 || status >= 500;
  }
}
