package io.pgtrial.service.access;

import static io.pgtrial.service.routing.Routes.PREFIX;

import io.pgtrial.api.access.Role;
import io.pgtrial.service.html.Frame;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.routing.Routes;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.authentication.session.NullAuthenticatedSessionStrategy;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfException;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.web.servlet.HandlerExceptionResolver;

@Configuration(proxyBeanMethods = false)
class AccessRules {
  @Bean
  static OidcConfig oidcConfig(Environment environment) {
    String file = environment.getProperty("pgtrial.oidc", "");
    return file.isEmpty() ? OidcConfig.NONE : OidcConfig.load(Path.of(file));
  }

  @Bean
  SecurityFilterChain apiSecurity(
      HttpSecurity http,
      Tokens tokens,
      Sessions sessions,
      CiTokens ciTokens,
      ProviderSignIn provider,
      RequestRate rate,
      @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
    provider.addTo(http);
    return http.authorizeHttpRequests(
            routes ->
                routes
                    .dispatcherTypeMatchers(DispatcherType.ERROR)
                    .permitAll()
                    .requestMatchers(
                        "/",
                        "/assets/**",
                        "/webjars/**",
                        SignInPages.PATH,
                        "/sign-out",
                        "/actuator/health/**")
                    .permitAll()
                    .requestMatchers(
                        PREFIX + "/docs", PREFIX + "/openapi.yaml", PREFIX + "/plan.schema.json")
                    .permitAll()
                    .requestMatchers(
                        PREFIX + "/agents/*/host",
                        PREFIX + "/agents/*/lease",
                        PREFIX + "/assignments/**")
                    .hasAuthority(Caller.ENROLLED)
                    .requestMatchers(HttpMethod.POST, PREFIX + "/agents")
                    .hasAnyAuthority(adminOr(Role.AGENT))
                    .requestMatchers(PREFIX + "/tokens/**", PREFIX + "/channels/**", "/channels")
                    .hasAnyAuthority(adminOr())
                    .requestMatchers(
                        HttpMethod.POST,
                        PREFIX + "/runs",
                        PREFIX + "/runs/*/cancel",
                        PREFIX + "/runs/*/annotation",
                        PREFIX + "/imports")
                    .hasAnyAuthority(adminOr(Role.SUBMITTER))
                    .requestMatchers(PREFIX + "/runs/*/acceptance", "/runs/*/acceptance")
                    .hasAnyAuthority(adminOr(Role.SUBMITTER))
                    .requestMatchers(HttpMethod.DELETE, PREFIX + "/schedules/*", PREFIX + "/runs/*")
                    .hasAnyAuthority(adminOr(Role.SUBMITTER))
                    .requestMatchers(HttpMethod.PUT, PREFIX + "/capacity", PREFIX + "/schedules/*")
                    .hasAnyAuthority(adminOr(Role.SUBMITTER))
                    .requestMatchers(
                        HttpMethod.POST,
                        "/runs",
                        "/runs/*/again",
                        "/runs/*/cancel",
                        "/runs/*/exclusion",
                        "/schedules/*/delete")
                    .hasAnyAuthority(adminOr(Role.SUBMITTER))
                    .requestMatchers(PREFIX + "/plans/validate", PREFIX + "/sign-in-links")
                    .hasAnyAuthority(adminOr(Role.VIEWER, Role.SUBMITTER))
                    .requestMatchers(HttpMethod.GET)
                    .hasAnyAuthority(adminOr(Role.VIEWER, Role.SUBMITTER))
                    .anyRequest()
                    .hasAnyAuthority(adminOr()))
        .addFilterBefore(
            new CallerFilter(tokens, sessions, ciTokens, rate, problems),
            AnonymousAuthenticationFilter.class)
        .exceptionHandling(
            refusals ->
                refusals
                    .authenticationEntryPoint(
                        (request, response, _) -> askToSignIn(request, response, problems))
                    .accessDeniedHandler(
                        (request, response, denial) ->
                            problems.resolveException(
                                request,
                                response,
                                null,
                                Refusal.forbidden(
                                    denial instanceof CsrfException
                                        ? "the form has expired, or came from another site; load its page again"
                                        : Routes.isForAPage(request)
                                            ? "your role may not do this; an admin can give you another"
                                            : "this token's role may not use this route"))))
        // Sessions are in the warehouse and the CSRF token is in a cookie, so any replica can serve
        // any request.
        .sessionManagement(
            servlet -> servlet.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .csrf(
            csrf ->
                csrf.csrfTokenRepository(new CookieCsrfTokenRepository())
                    .sessionAuthenticationStrategy(new NullAuthenticatedSessionStrategy())
                    .ignoringRequestMatchers(request -> !Routes.isForAPage(request)))
        .logout(AbstractHttpConfigurer::disable)
        .build();
  }

  /** Spring Security's firewall would otherwise answer in a format that the API does not have. */
  @Bean
  static RequestRejectedHandler requestRejectedHandler(
      @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
    return (request, response, rejection) ->
        problems.resolveException(
            request,
            response,
            null,
            Refusal.badRequest(
                "the request's path or headers hold characters that are not allowed, such as ; or //"));
  }

  private static String[] adminOr(Role... roles) {
    return Stream.concat(Stream.of(Role.ADMIN), Stream.of(roles))
        .map(Role::toString)
        .toArray(String[]::new);
  }

  private static void askToSignIn(
      HttpServletRequest request, HttpServletResponse response, HandlerExceptionResolver problems) {
    if (Routes.isForAPage(request)) {
      String wanted =
          Routes.pathOf(request)
              + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
      response.setStatus(HttpStatus.SEE_OTHER.value());
      response.setHeader(
          HttpHeaders.LOCATION,
          request.getContextPath()
              + Frame.pathWith(
                  SignInPages.PATH, "next", request.getMethod().equals("GET") ? wanted : ""));
    } else {
      response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
      problems.resolveException(request, response, null, CallerFilter.whyAnonymous(request));
    }
  }
}
