package io.pgtrial.service.access;

import static io.pgtrial.service.web.Routes.PREFIX;

import io.pgtrial.api.access.Role;
import io.pgtrial.service.web.Refusal;
import jakarta.servlet.DispatcherType;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.web.servlet.HandlerExceptionResolver;

@Configuration(proxyBeanMethods = false)
class AccessRules {
  @Bean
  SecurityFilterChain apiSecurity(
      HttpSecurity http,
      Tokens tokens,
      @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
    return http.authorizeHttpRequests(
            routes ->
                routes
                    .dispatcherTypeMatchers(DispatcherType.ERROR)
                    .permitAll()
                    .requestMatchers("/", "/webjars/**", "/actuator/health/**")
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
                    .requestMatchers(PREFIX + "/tokens/**")
                    .hasAnyAuthority(adminOr())
                    .requestMatchers(
                        HttpMethod.POST,
                        PREFIX + "/runs",
                        PREFIX + "/runs/*/cancel",
                        PREFIX + "/runs/*/annotation",
                        PREFIX + "/imports")
                    .hasAnyAuthority(adminOr(Role.SUBMITTER))
                    .requestMatchers(HttpMethod.PUT, PREFIX + "/capacity")
                    .hasAnyAuthority(adminOr(Role.SUBMITTER))
                    .requestMatchers(PREFIX + "/plans/validate")
                    .hasAnyAuthority(adminOr(Role.VIEWER, Role.SUBMITTER))
                    .requestMatchers(HttpMethod.GET)
                    .hasAnyAuthority(adminOr(Role.VIEWER, Role.SUBMITTER))
                    .anyRequest()
                    .hasAnyAuthority(adminOr()))
        .addFilterBefore(
            new BearerTokenFilter(tokens, problems), AnonymousAuthenticationFilter.class)
        .exceptionHandling(
            refusals ->
                refusals
                    .authenticationEntryPoint(
                        (request, response, _) -> {
                          response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                          problems.resolveException(
                              request, response, null, BearerTokenFilter.whyAnonymous(request));
                        })
                    .accessDeniedHandler(
                        (request, response, _) ->
                            problems.resolveException(
                                request,
                                response,
                                null,
                                new Refusal(
                                    HttpStatus.FORBIDDEN,
                                    "this token's role may not use this route"))))
        // No cookie authenticates a request, so there is none to forge.
        .sessionManagement(
            sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .csrf(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .build();
  }

  private static String[] adminOr(Role... roles) {
    return Stream.concat(Stream.of(Role.ADMIN), Stream.of(roles))
        .map(Role::toString)
        .toArray(String[]::new);
  }
}
