package io.pgtrial.service.web;

/** Where the REST API lives. */
public final class Routes {
  public static final String PREFIX = "/api/v1";

  private Routes() {}
}
