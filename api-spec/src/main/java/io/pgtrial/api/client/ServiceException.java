package io.pgtrial.api.client;

import io.pgtrial.api.document.InputError;
import java.util.List;

/** The service refused a request, or did not answer it. */
public final class ServiceException extends RuntimeException {
  public static final int UNAUTHORIZED = 401;

  private static final int NO_ANSWER = 0;

  private final int status;
  private final List<InputError> errors;

  ServiceException(int status, String message, List<InputError> errors) {
    super(message);
    this.status = status;
    this.errors = errors;
  }

  ServiceException(String message, Throwable cause) {
    super(message, cause);
    this.status = NO_ANSWER;
    this.errors = List.of();
  }

  public int status() {
    return status;
  }

  public List<InputError> errors() {
    return errors;
  }

  /** Whether the same request may succeed later. */
  public boolean isTransient() {
    return status == NO_ANSWER || status == 408 || status == 429 || status >= 500;
  }
}
