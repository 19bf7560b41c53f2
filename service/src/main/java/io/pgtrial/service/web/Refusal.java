package io.pgtrial.service.web;

import org.springframework.http.HttpStatus;

/** A request cannot be served, for a reason that its sender should read. */
public final class Refusal extends RuntimeException {
  final HttpStatus status;

  public Refusal(HttpStatus status, String detail) {
    super(detail);
    this.status = status;
  }

  public static Refusal badRequest(String detail) {
    return new Refusal(HttpStatus.BAD_REQUEST, detail);
  }

  public static Refusal notFound(String what, Object id) {
    return new Refusal(HttpStatus.NOT_FOUND, "there is no " + what + " " + id);
  }
}
