package io.pgtrial.service.access;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.requests.Bodies;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.client.web.AuthorizationRequestRepository;
import org.springframework.security.oauth2.core.endpoint.OAuth2AuthorizationRequest;
import org.springframework.web.util.WebUtils;

/**
 * Keeps the state of a sign-in in a browser cookie while the person is at the provider, so that any
 * replica can finish it.
 */
final class PendingSignIns implements AuthorizationRequestRepository<OAuth2AuthorizationRequest> {
  private static final String COOKIE = "pgtrial_sign_in";
  private static final Duration LIFE = Duration.ofMinutes(10);

  /** The attributes hold the nonce and the verifier of PKCE. */
  public record Pending(
      String provider,
      String clientId,
      String redirectUri,
      String state,
      Map<String, Object> attributes,
      String next) {}

  /** Returns the page that the person asked for before signing in. */
  static String next(HttpServletRequest request) {
    return read(request).map(Pending::next).orElse("");
  }

  @Override
  public void saveAuthorizationRequest(
      OAuth2AuthorizationRequest sent, HttpServletRequest request, HttpServletResponse response) {
    Pending pending =
        new Pending(
            sent.getAuthorizationUri(),
            sent.getClientId(),
            requireNonNull(sent.getRedirectUri()),
            requireNonNull(sent.getState()),
            sent.getAttributes(),
            Texts.cut(requireNonNullElse(request.getParameter("next"), ""), 1000));
    String encoded = Base64.getUrlEncoder().encodeToString(Json.MAPPER.writeValueAsBytes(pending));
    Cookies.set(request, response, COOKIE, encoded, LIFE);
  }

  @Override
  public @Nullable OAuth2AuthorizationRequest loadAuthorizationRequest(HttpServletRequest request) {
    return read(request)
        .map(
            pending ->
                OAuth2AuthorizationRequest.authorizationCode()
                    .authorizationUri(pending.provider())
                    .clientId(pending.clientId())
                    .redirectUri(pending.redirectUri())
                    .scope("openid")
                    .state(pending.state())
                    .attributes(pending.attributes())
                    .build())
        .orElse(null);
  }

  @Override
  public @Nullable OAuth2AuthorizationRequest removeAuthorizationRequest(
      HttpServletRequest request, HttpServletResponse response) {
    Cookies.set(request, response, COOKIE, "", Duration.ZERO);
    return loadAuthorizationRequest(request);
  }

  private static Optional<Pending> read(HttpServletRequest request) {
    try {
      return Optional.ofNullable(WebUtils.getCookie(request, COOKIE))
          .map(cookie -> Base64.getUrlDecoder().decode(cookie.getValue()))
          .map(json -> Bodies.json(json, Pending.class));
    } catch (IllegalArgumentException | Refusal _) {
      return Optional.empty();
    }
  }
}
