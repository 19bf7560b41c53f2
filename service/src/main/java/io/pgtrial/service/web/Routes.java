package io.pgtrial.service.web;

import jakarta.servlet.http.HttpServletRequest;
import java.util.regex.Pattern;

/** Where the REST API lives. */
public final class Routes {
  public static final String PREFIX = "/api/v1";

  private static final Pattern OF_AGENTS =
      Pattern.compile(PREFIX + "/(assignments/.*|agents/[^/]*/(lease|host))");

  private Routes() {}

  /** Whether a request is a browser's for a page, as against a program's. */
  public static boolean isForAPage(HttpServletRequest request) {
    return !request.getRequestURI().matches("/(api|actuator)(/.*)?");
  }

  /** Whether a request is part of the protocol of enrolled agents. */
  public static boolean isForAnAgent(HttpServletRequest request) {
    return OF_AGENTS.matcher(request.getRequestURI()).matches();
  }

  public static boolean isAHeartbeat(HttpServletRequest request) {
    return isForAnAgent(request) && request.getRequestURI().endsWith("/heartbeat");
  }
}
