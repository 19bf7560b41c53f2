package io.pgtrial.service.overload;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.pgtrial.document.Bounds;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.routing.Routes;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/**
 * Admission control: it limits the request bodies in progress, and so the heap and the queue for
 * the warehouse. Past the limit, a request is refused before it is read. Agents have an allowance
 * of their own, and heartbeats are always admitted, so that overload costs no lease.
 */
@Component
class Admission extends OncePerRequestFilter {
  private static final int UNIT_BYTES = 1 << 20;
  private static final int USERS_UNITS = 24;
  private static final int AGENTS_UNITS = 16;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

  private final Semaphore usersUnits = new Semaphore(USERS_UNITS, true);
  private final Semaphore agentsUnits = new Semaphore(AGENTS_UNITS, true);
  private final HandlerExceptionResolver problems;
  private final Counter turnedAway;

  Admission(
      @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems,
      MeterRegistry meters) {
    this.problems = problems;
    this.turnedAway = meters.counter("pgtrial.requests.turned.away");
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    boolean hasBody =
        request.getContentLengthLong() > 0
            || request.getHeader(HttpHeaders.TRANSFER_ENCODING) != null;
    return !hasBody || Routes.isAHeartbeat(request);
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    long length = request.getContentLengthLong();
    int cost =
        Math.ceilDiv(
            length < 0 ? Bounds.MAX_BYTES : Math.clamp(length, 1, Bounds.MAX_BYTES), UNIT_BYTES);
    Semaphore units = Routes.isForAnAgent(request) ? agentsUnits : usersUnits;
    if (!admit(units, cost)) {
      turnedAway.increment();
      Refusal busy =
          new Refusal(HttpStatus.TOO_MANY_REQUESTS, "the service is overloaded; try again");
      problems.resolveException(request, response, null, busy);
      return;
    }
    try {
      chain.doFilter(request, response);
    } finally {
      units.release(cost);
    }
  }

  private static boolean admit(Semaphore units, int cost) {
    try {
      return units.tryAcquire(cost, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
