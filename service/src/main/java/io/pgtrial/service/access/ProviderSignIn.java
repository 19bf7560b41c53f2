package io.pgtrial.service.access;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.access.Role;
import io.pgtrial.service.html.Html;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.client.OAuth2AuthorizedClient;
import org.springframework.security.oauth2.client.OAuth2AuthorizedClientService;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.registration.ClientRegistrations;
import org.springframework.security.oauth2.client.web.OAuth2AuthorizationRequestRedirectFilter;
import org.springframework.security.oauth2.core.oidc.user.OidcUser;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/**
 * Signs people in through an OpenID Connect provider. Spring Security does the protocol, and the
 * result is one of this service's own sessions.
 */
@Component
record ProviderSignIn(OidcConfig config, Sessions sessions, People people) {
  private static final String ID = "provider";
  static final String START = "/oauth2/authorization/" + ID;

  private static final Logger log = LoggerFactory.getLogger(ProviderSignIn.class);

  /** The provider is first asked when someone signs in, so the service starts without it. */
  void addTo(HttpSecurity http) {
    OidcConfig.SignIn provider = config.signIn();
    if (provider == null) {
      return;
    }
    Supplier<ClientRegistration> registration = SingletonSupplier.of(() -> discover(provider));
    http.oauth2Login(
        login -> {
          login.loginPage(SignInPages.PATH);
          login.clientRegistrationRepository(id -> id.equals(ID) ? registration.get() : null);
          login.authorizedClientService(new NoAuthorizedClients());
          login.authorizationEndpoint(
              start -> start.authorizationRequestRepository(new PendingSignIns()));
          login.successHandler(this::admit).failureHandler(ProviderSignIn::refuse);
          login.withObjectPostProcessor(
              new ObjectPostProcessor<OAuth2AuthorizationRequestRedirectFilter>() {
                @Override
                public <F extends OAuth2AuthorizationRequestRedirectFilter> F postProcess(
                    F filter) {
                  filter.setAuthenticationFailureHandler(ProviderSignIn::refuse);
                  return filter;
                }
              });
        });
  }

  private static ClientRegistration discover(OidcConfig.SignIn provider) {
    return ClientRegistrations.fromOidcIssuerLocation(provider.issuer())
        .registrationId(ID)
        .clientId(provider.clientId())
        .clientSecret(provider.clientSecret())
        .scope(provider.scopes())
        .redirectUri("{baseUrl}/login/oauth2/code/" + ID)
        .build();
  }

  private void admit(HttpServletRequest request, HttpServletResponse response, Authentication who) {
    OidcConfig.SignIn provider = requireNonNull(config.signIn());
    OidcUser person = (OidcUser) requireNonNull(who.getPrincipal());
    Optional<Role> role = provider.roleOf(person.getClaims());
    if (role.isEmpty()) {
      Html.seeOther(request, response, SignInPages.PATH + "?refused=no-role");
      return;
    }
    String subject = requireNonNull(person.getSubject());
    String wanted = provider.nameIn(person.getClaims()).orElse(subject);
    String name = people.nameOf(provider.issuer(), subject, wanted);
    sessions.begin(new Caller(name, role.get(), null, null), request, response);
    Html.seeOther(request, response, SignInPages.safe(PendingSignIns.next(request)));
  }

  private static void refuse(
      HttpServletRequest request, HttpServletResponse response, Exception failure) {
    String cause = NestedExceptionUtils.getMostSpecificCause(failure).toString();
    log.warn("a sign-in through the provider failed: {}", cause.replaceAll("\\p{Cntrl}", " "));
    Html.seeOther(request, response, SignInPages.PATH + "?refused=provider");
  }

  /**
   * The service never calls the provider on anyone's behalf, so it keeps none of their access
   * tokens.
   */
  private static final class NoAuthorizedClients implements OAuth2AuthorizedClientService {
    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T extends OAuth2AuthorizedClient> @Nullable T loadAuthorizedClient(
        String id, String person) {
      return null;
    }

    @Override
    public void saveAuthorizedClient(OAuth2AuthorizedClient client, Authentication person) {}

    @Override
    public void removeAuthorizedClient(String id, String person) {}
  }
}
