package io.pgtrial.service.imports;

import io.pgtrial.api.history.Import;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.requests.Bodies;
import io.pgtrial.service.requests.Parameters;
import io.pgtrial.service.routing.Routes;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record ImportRoutes(Imports imports) {

  @PostMapping(Routes.PREFIX + "/imports")
  Import.Result store(@AuthenticationPrincipal Caller caller, HttpServletRequest request)
      throws IOException {
    // The body is read before any parameter, since the container would otherwise consume curl's
    // body as a form.
    byte[] body = Bodies.bytes(request.getInputStream());
    return imports.store(read(body, request), caller);
  }

  /**
   * Reads a JSON request or, if the body is pgbench's bare output, takes the other fields from the
   * query string.
   */
  private static Import read(byte[] body, HttpServletRequest request) {
    String text = Import.textOf(body);
    if (text.stripLeading().startsWith("{")) {
      return Bodies.json(body, Import.class);
    }
    String measuredAt = request.getParameter("measured_at");
    return new Import(
        text,
        request.getParameter("name"),
        Parameters.labels(request),
        request.getParameter("workload"),
        request.getParameter("variant"),
        request.getParameter("host"),
        measuredAt == null ? null : Parameters.time("measured_at", measuredAt));
  }
}
