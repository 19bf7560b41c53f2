package io.pgtrial.service.problems;

import io.pgtrial.api.client.Problem;
import org.springframework.http.HttpStatus;

/** A request cannot be served, for a reason that its sender should read. */
public final class Refusal extends RuntimeException {
  final HttpStatus status;
  final String type;

  public Refusal(HttpStatus status, String detail) {
    this(status, Problem.BLANK, detail);
  }

  /**
   * Creates a refusal with one of the types in {@link Problem}, for a client that must tell it from
   * others.
   */
  public Refusal(HttpStatus status, String type, String detail) {
    super(detail);
    this.type = type;
    this.status = status;
  }

  public static Refusal badRequest(String detail) {
    return new Refusal(HttpStatus.BAD_REQUEST, detail);
  }

  public static Refusal unauthorized(String detail) {
    return new Refusal(HttpStatus.UNAUTHORIZED, detail);
  }

  public static Refusal forbidden(String detail) {
    return new Refusal(HttpStatus.FORBIDDEN, detail);
  }

  public static Refusal conflict(String detail) {
    return new Refusal(HttpStatus.CONFLICT, detail);
  }

  public static Refusal unprocessable(String detail) {
    return new Refusal(HttpStatus.UNPROCESSABLE_CONTENT, detail);
  }

  public static Refusal notFound(String what, Object id) {
    return new Refusal(HttpStatus.NOT_FOUND, "there is no " + what + " " + id);
  }
}
