package io.pgtrial.service.access;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.service.web.Refusal;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Makes the owner of a request's token its principal. Without a good token, it has none. */
final class BearerTokenFilter extends OncePerRequestFilter {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S.*)");
  private static final String REFUSAL = BearerTokenFilter.class.getName();

  private final Tokens tokens;
  private final HandlerExceptionResolver problems;

  BearerTokenFilter(Tokens tokens, HandlerExceptionResolver problems) {
    this.tokens = tokens;
    this.problems = problems;
  }

  /** Why a request has no principal, for a route that needs one. */
  static Refusal whyAnonymous(HttpServletRequest request) {
    return request.getAttribute(REFUSAL) instanceof Refusal refusal
        ? refusal
        : new Refusal(
            HttpStatus.UNAUTHORIZED, "send a token in the header Authorization: Bearer TOKEN");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Matcher bearer =
        BEARER.matcher(requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), ""));
    try {
      if (bearer.matches()) {
        Caller caller = tokens.owner(bearer.group(1));
        SecurityContextHolder.getContext()
            .setAuthentication(
                UsernamePasswordAuthenticationToken.authenticated(
                    caller, null, AuthorityUtils.createAuthorityList(caller.authority())));
      }
    } catch (Refusal refusal) {
      request.setAttribute(REFUSAL, refusal);
    } catch (DataAccessException e) {
      problems.resolveException(request, response, null, e);
      return;
    }
    chain.doFilter(request, response);
  }
}
