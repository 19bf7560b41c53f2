package io.pgtrial.service.access;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.access.Role;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.client.OAuth2AuthorizedClient;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.client.web.OAuth2AuthorizationRequestRedirectFilter;
import org.springframework.security.oauth2.client.web.OAuth2AuthorizedClientRepository;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/**
 * Signs people in through an OpenID Connect provider. Spring Security does the protocol, and the
 * result is one of this service's own sessions.
 */
@Component
record ProviderSignIn(OidcConfig config, Sessions sessions, People people) {
  static final String START = "/oauth2/authorization/provider";

  private static final Logger log = LoggerFactory.getLogger(ProviderSignIn.class);

  /** The provider is first asked when someone signs in, so the service starts without it. */
  void addTo(HttpSecurity http) {
    OidcConfig.SignIn provider = config.signIn();
    if (provider == null) {
      return;
    }
    Supplier<ClientRegistration> registration =
        SingletonSupplier.of(
            () ->
                ClientRegistrations.fromOidcIssuerLocation(provider.issuer())
                    .registrationId("provider")
                    .clientId(provider.clientId())
                    .clientSecret(provider.clientSecret())
                    .scope(provider.scopes())
                    .redirectUri("{baseUrl}/login/oauth2/code/provider")
                    .build());
    http.oauth2Login(
        login ->
            login
                .loginPage(SignInPages.PATH)
                .clientRegistrationRepository(
                    id -> id.equals("provider") ? registration.get() : null)
                .authorizedClientRepository(new NoAuthorizedClients())
                .authorizationEndpoint(
                    start -> start.authorizationRequestRepository(new PendingSignIns()))
                .successHandler(
                    (request, response, person) ->
                        admit(
                            provider,
                            (OidcUser) requireNonNull(person.getPrincipal()),
                            request,
                            response))
                .failureHandler(ProviderSignIn::refuse)
                .withObjectPostProcessor(
                    new ObjectPostProcessor<OAuth2AuthorizationRequestRedirectFilter>() {
                      @Override
                      public <F extends OAuth2AuthorizationRequestRedirectFilter> F postProcess(
                          F filter) {
                        filter.setAuthenticationFailureHandler(ProviderSignIn::refuse);
                        return filter;
                      }
                    }));
  }

  private void admit(
      OidcConfig.SignIn provider,
      OidcUser person,
      HttpServletRequest request,
      HttpServletResponse response) {
    Optional<Role> role = provider.roleOf(person.getClaims());
    if (role.isPresent()) {
      String subject = requireNonNull(person.getSubject());
      String name =
          people.nameOf(
              provider.issuer(), subject, provider.nameIn(person.getClaims()).orElse(subject));
      Cookies.set(
          request,
          response,
          Sessions.COOKIE,
          sessions.open(new Caller(name, role.get(), null, null), false),
          Sessions.LIFE);
    }
    seeOther(
        request,
        response,
        role.isPresent()
            ? SignInPages.safe(PendingSignIns.next(request))
            : SignInPages.PATH + "?refused=no-role");
  }

  private static void refuse(
      HttpServletRequest request, HttpServletResponse response, AuthenticationException failure) {
    log.warn(
        "a sign-in through the provider failed: {}",
        NestedExceptionUtils.getMostSpecificCause(failure)
            .toString()
            .replaceAll("\\p{Cntrl}", " "));
    seeOther(request, response, SignInPages.PATH + "?refused=provider");
  }

  private static void seeOther(
      HttpServletRequest request, HttpServletResponse response, String path) {
    response.setStatus(HttpStatus.SEE_OTHER.value());
    response.setHeader(HttpHeaders.LOCATION, request.getContextPath() + path);
  }

  /**
   * The service never calls the provider on anyone's behalf, so it keeps none of their access
   * tokens.
   */
  private static final class NoAuthorizedClients implements OAuth2AuthorizedClientRepository {
    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T extends OAuth2AuthorizedClient> @Nullable T loadAuthorizedClient(
        String id, Authentication person, HttpServletRequest request) {
      return null;
    }

    @Override
    public void saveAuthorizedClient(
        OAuth2AuthorizedClient client,
        Authentication person,
        HttpServletRequest request,
        HttpServletResponse response) {}

    @Override
    public void removeAuthorizedClient(
        String id,
        Authentication person,
        HttpServletRequest request,
        HttpServletResponse response) {}
  }
}
