package io.pgtrial.service.access;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.launch.Secrets;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.routing.Routes;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.util.WebUtils;

/**
 * Authenticates a request by its bearer token or its session cookie. A request with neither has no
 * principal.
 */
final class CallerFilter extends OncePerRequestFilter {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S.*)");
  private static final String REFUSAL = CallerFilter.class.getName();

  private final Tokens tokens;
  private final Sessions sessions;
  private final CiTokens ciTokens;
  private final RequestRate rate;
  private final HandlerExceptionResolver problems;

  CallerFilter(
      Tokens tokens,
      Sessions sessions,
      CiTokens ciTokens,
      RequestRate rate,
      HandlerExceptionResolver problems) {
    this.ciTokens = ciTokens;
    this.tokens = tokens;
    this.sessions = sessions;
    this.rate = rate;
    this.problems = problems;
  }

  /** Why a request has no principal, for a route that needs one. */
  static Refusal whyAnonymous(HttpServletRequest request) {
    return request.getAttribute(REFUSAL) instanceof Refusal refusal
        ? refusal
        : Refusal.unauthorized("send a token in the header Authorization: Bearer TOKEN");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    try {
      identify(request).ifPresent(this::admit);
    } catch (Refusal | DataAccessException e) {
      problems.resolveException(request, response, null, e);
      return;
    }
    chain.doFilter(request, response);
  }

  private Optional<Caller> identify(HttpServletRequest request) {
    try {
      return owner(request);
    } catch (Refusal refusal) {
      request.setAttribute(REFUSAL, refusal);
      return Optional.empty();
    }
  }

  private void admit(Caller caller) {
    rate.count(caller);
    SecurityContextHolder.getContext()
        .setAuthentication(
            UsernamePasswordAuthenticationToken.authenticated(
                caller, null, AuthorityUtils.createAuthorityList(caller.authority())));
  }

  /**
   * Finds the owner of a request's credentials. The API has no CSRF protection, so there a cookie
   * may only read.
   */
  private Optional<Caller> owner(HttpServletRequest request) {
    Matcher bearer =
        BEARER.matcher(requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), ""));
    if (bearer.matches()) {
      return Optional.of(
          ciTokens.mayBeOne(bearer.group(1))
              ? ciTokens.owner(bearer.group(1), request)
              : tokens.owner(Secrets.sha256(bearer.group(1))));
    }
    return Optional.ofNullable(WebUtils.getCookie(request, Sessions.COOKIE))
        .filter(_ -> Routes.isForAPage(request) || request.getMethod().equals("GET"))
        .flatMap(cookie -> sessions.owner(cookie.getValue()));
  }
}
