package io.pgtrial.api.client;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;

/** The service refused a request, or did not answer it. */
public final class ServiceException extends RuntimeException {
  public static final int UNAUTHORIZED = 401;
  private static final int NO_ANSWER = 0;
  private static final int UNTRUSTED = -1;

  private final Problem problem;
  private final Duration retryAfter;
  private final boolean stray;

  private ServiceException(Problem problem, Duration retryAfter, boolean stray) {
    super(problem.detail());
    this.problem = problem;
    this.retryAfter = retryAfter;
    this.stray = stray;
  }

  private ServiceException(int status, String message, Duration retryAfter, boolean stray) {
    this(new Problem(Problem.BLANK, "", status, message, List.of()), retryAfter, stray);
  }

  static ServiceException refusal(Problem problem, Duration retryAfter) {
    return new ServiceException(problem, retryAfter, false);
  }

  /**
   * Something other than the service answered, such as a proxy, so the request may still succeed.
   */
  static ServiceException strayReply(int status, String message, Duration retryAfter) {
    return new ServiceException(status, message, retryAfter, true);
  }

  static ServiceException noAnswer(String message) {
    return new ServiceException(NO_ANSWER, message, Duration.ZERO, false);
  }

  static ServiceException untrusted(String message) {
    return new ServiceException(UNTRUSTED, message, Duration.ZERO, false);
  }

  public int status() {
    return problem.status();
  }

  /** Whether the refusal has this type, which is one of the constants of {@link Problem}. */
  public boolean is(String type) {
    return type.equals(problem.type());
  }

  public List<InputError> errors() {
    return requireNonNullElse(problem.errors(), List.of());
  }

  /** Returns the delay from the {@code Retry-After} header, or zero if there was none. */
  public Duration retryAfter() {
    return retryAfter;
  }

  /** Whether the same request may succeed later. */
  public boolean isTransient() {
    return stray || status() == NO_ANSWER || status() == 408 || status() == 429 || status() >= 500;
  }

  boolean isStrayReply() {
    return stray;
  }
}
