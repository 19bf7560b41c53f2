package io.pgtrial.service.web;

import jakarta.servlet.http.HttpServletRequest;

/** Where the REST API lives. */
public final class Routes {
  public static final String PREFIX = "/api/v1";

  private Routes() {}

  /** Whether a request is a browser's for a page, as against a program's. */
  public static boolean isForAPage(HttpServletRequest request) {
    return !request.getRequestURI().matches("/(api|actuator)(/.*)?");
  }
}
