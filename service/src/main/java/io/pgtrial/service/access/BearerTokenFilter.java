package io.pgtrial.service.access;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Makes the owner of a request's token its principal. A request without a known token has none. */
final class BearerTokenFilter extends OncePerRequestFilter {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S.*)");

  private final Tokens tokens;
  private final HandlerExceptionResolver problems;

  BearerTokenFilter(Tokens tokens, HandlerExceptionResolver problems) {
    this.tokens = tokens;
    this.problems = problems;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Matcher bearer =
        BEARER.matcher(requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), ""));
    try {
      if (bearer.matches()) {
        tokens.owner(bearer.group(1)).ifPresent(BearerTokenFilter::authenticate);
      }
    } catch (DataAccessException e) {
      problems.resolveException(request, response, null, e);
      return;
    }
    chain.doFilter(request, response);
  }

  private static void authenticate(Caller caller) {
    SecurityContextHolder.getContext()
        .setAuthentication(
            UsernamePasswordAuthenticationToken.authenticated(
                caller, null, AuthorityUtils.createAuthorityList(caller.role())));
  }
}
