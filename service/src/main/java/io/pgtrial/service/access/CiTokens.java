package io.pgtrial.service.access;

import io.pgtrial.service.problems.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthenticationToken;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken;
import org.springframework.security.oauth2.server.resource.authentication.JwtIssuerAuthenticationManagerResolver;
import org.springframework.stereotype.Component;

/**
 * Accepts the OpenID Connect token of a CI job in place of a stored one. Only the configured
 * issuers are ever asked for their keys.
 */
@Component
class CiTokens {
  private final List<OidcConfig.Job> jobs;
  private final JwtIssuerAuthenticationManagerResolver issuers;

  CiTokens(OidcConfig config) {
    this.jobs = config.jobs();
    this.issuers =
        JwtIssuerAuthenticationManagerResolver.fromTrustedIssuers(
            (String issuer) -> jobs.stream().anyMatch(job -> job.issuer().equals(issuer)));
  }

  boolean mayBeOne(String bearer) {
    return !jobs.isEmpty() && bearer.matches("eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]*");
  }

  Caller owner(String bearer, HttpServletRequest request) {
    Map<String, Object> claims;
    try {
      var token = issuers.resolve(request).authenticate(new BearerTokenAuthenticationToken(bearer));
      claims = ((JwtAuthenticationToken) token).getTokenAttributes();
    } catch (OAuth2AuthenticationException e) {
      throw Refusal.unauthorized("the OIDC token is not valid: " + e.getMessage());
    } catch (AuthenticationException | IllegalArgumentException | IllegalStateException e) {
      throw new Refusal(
          HttpStatus.SERVICE_UNAVAILABLE,
          "the keys of the token's issuer cannot be fetched: " + e.getMessage());
    }
    for (OidcConfig.Job job : jobs) {
      if (claims.containsKey("exp") && job.admits(claims)) {
        return new Caller("ci:" + job.name(), job.role(), null, null);
      }
    }
    throw Refusal.unauthorized(
        "the OIDC token is valid, but no entry under ci has its audience and its claims");
  }
}
