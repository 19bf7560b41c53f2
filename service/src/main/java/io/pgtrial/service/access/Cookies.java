package io.pgtrial.service.access;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;

/** Sets cookies that scripts cannot read, for this service's paths only. */
final class Cookies {
  private Cookies() {}

  static void set(
      HttpServletRequest request,
      HttpServletResponse response,
      String name,
      String value,
      Duration life) {
    response.addHeader(
        HttpHeaders.SET_COOKIE,
        ResponseCookie.from(name, value)
            .httpOnly(true)
            .sameSite("Lax")
            .secure(request.isSecure())
            .path(request.getContextPath() + "/")
            .maxAge(life)
            .build()
            .toString());
  }
}
