package io.pgtrial.api.client;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.document.InputError;
import java.time.Duration;
import java.util.List;

/** The service refused a request, or did not answer it. */
public final class ServiceException extends RuntimeException {
  public static final int UNAUTHORIZED = 401;
  private static final int NO_ANSWER = 0;
  private static final int UNTRUSTED = -1;

  private final Problem problem;
  private final Duration retryAfter;

  ServiceException(Problem problem, Duration retryAfter) {
    super(problem.detail());
    this.problem = problem;
    this.retryAfter = retryAfter;
  }

  ServiceException(int status, String message, Duration retryAfter) {
    this(new Problem(Problem.BLANK, "", status, message, List.of()), retryAfter);
  }

  static ServiceException noAnswer(String message) {
    return new ServiceException(NO_ANSWER, message, Duration.ZERO);
  }

  static ServiceException untrusted(String message) {
    return new ServiceException(UNTRUSTED, message, Duration.ZERO);
  }

  public int status() {
    return problem.status();
  }

  /** One of the types in {@link Problem}. */
  public boolean is(String type) {
    return type.equals(problem.type());
  }

  public List<InputError> errors() {
    return requireNonNullElse(problem.errors(), List.of());
  }

  /** How long the service asked to be left alone; zero if it did not. */
  public Duration retryAfter() {
    return retryAfter;
  }

  /** Whether the same request may succeed later. */
  public boolean isTransient() {
    return status() == NO_ANSWER || status() == 408 || status() == 429 || status() >= 500;
  }
}
