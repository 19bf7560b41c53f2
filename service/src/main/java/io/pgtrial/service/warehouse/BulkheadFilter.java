package io.pgtrial.service.warehouse;

import io.pgtrial.service.routing.Routes;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/** Puts each request in its {@link Bulkhead}, before its token is looked up. */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class BulkheadFilter extends OncePerRequestFilter {
  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    try {
      bulkheadOf(request)
          .call(
              () -> {
                chain.doFilter(request, response);
                return chain;
              });
    } catch (ServletException | IOException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new ServletException(e);
    }
  }

  /**
   * Health probes use the leases' pool, since a probe that failed because users were busy would
   * take the replica away from its agents too.
   */
  private static Bulkhead bulkheadOf(HttpServletRequest request) {
    if (Routes.isAHeartbeat(request) || Routes.pathOf(request).startsWith("/actuator/health")) {
      return Bulkhead.LEASES;
    }
    return Routes.isForAnAgent(request) ? Bulkhead.AGENTS : Bulkhead.USERS;
  }
}
