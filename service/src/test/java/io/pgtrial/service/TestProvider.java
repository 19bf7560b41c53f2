package io.pgtrial.service;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.proc.SecurityContext;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.server.authorization.client.InMemoryRegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClient;
import org.springframework.security.oauth2.server.authorization.client.RegisteredClientRepository;
import org.springframework.security.oauth2.server.authorization.settings.AuthorizationServerSettings;
import org.springframework.security.oauth2.server.authorization.token.JwtEncodingContext;
import org.springframework.security.oauth2.server.authorization.token.OAuth2TokenCustomizer;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.www.BasicAuthenticationFilter;
import org.springframework.security.web.context.SecurityContextHolderFilter;

/**
 * Spring's authorization server on loopback. Alice is in the group dba, and Mallory in none. Her
 * namesake has her groups and her address, and another subject. A person signs in by HTTP Basic,
 * and a CI job gets its token by client credentials.
 */
@EnableAutoConfiguration(
    excludeName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
class TestProvider {
  static String passwordOf(String name) {
    return name + "-secret";
  }

  static ConfigurableApplicationContext start(String redirectUri) {
    return SpringApplication.run(
        TestProvider.class,
        "--server.address=127.0.0.1",
        "--server.port=0",
        "--management.endpoint.health.validate-group-membership=false",
        "--redirect=" + redirectUri);
  }

  @Bean
  SecurityFilterChain provider(HttpSecurity http, UserDetailsService people) {
    // The server reads who is asking before the usual place of this filter.
    http.addFilterAfter(
        new BasicAuthenticationFilter(new ProviderManager(new DaoAuthenticationProvider(people))) {
          @Override
          protected boolean shouldNotFilter(HttpServletRequest request) {
            return !request.getRequestURI().equals("/oauth2/authorize");
          }
        },
        SecurityContextHolderFilter.class);
    return http.oauth2AuthorizationServer(server -> server.oidc(Customizer.withDefaults()))
        .authorizeHttpRequests(routes -> routes.anyRequest().authenticated())
        .build();
  }

  @Bean
  UserDetailsService people() {
    return new InMemoryUserDetailsManager(
        Stream.of("alice", "namesake", "mallory")
            .map(
                name ->
                    User.withUsername(name)
                        .password("{noop}" + passwordOf(name))
                        .roles("USER")
                        .build())
            .toList());
  }

  @Bean
  RegisteredClientRepository clients(Environment environment) {
    return new InMemoryRegisteredClientRepository(
        Stream.concat(
                Stream.of(
                    client("pgtrial")
                        .authorizationGrantType(AuthorizationGrantType.AUTHORIZATION_CODE)
                        .redirectUri(environment.getRequiredProperty("redirect"))
                        .scope("openid")
                        .scope("profile")
                        .scope("email")
                        .build()),
                Stream.of("shop", "stranger", "elsewhere")
                    .map(
                        name ->
                            client(name)
                                .authorizationGrantType(AuthorizationGrantType.CLIENT_CREDENTIALS)
                                .build()))
            .toList());
  }

  @Bean
  OAuth2TokenCustomizer<JwtEncodingContext> claims() {
    return token -> {
      String name = token.getPrincipal().getName().replace("namesake", "alice");
      token
          .getClaims()
          .claim("email", name + "@example.com")
          .claim(
              "groups",
              new ArrayList<>(name.equals("alice") ? List.of("staff", "dba") : List.of("guests")))
          .claim("repository", name.equals("stranger") ? "other/shop" : "acme/shop")
          .audience(
              new ArrayList<>(List.of(name.equals("elsewhere") ? "another-service" : "pgtrial")));
    };
  }

  @Bean
  JWKSource<SecurityContext> keys() throws JOSEException {
    return new ImmutableJWKSet<>(new JWKSet(new RSAKeyGenerator(2048).keyID("key").generate()));
  }

  @Bean
  JwtDecoder decoder(JWKSource<SecurityContext> keys) {
    return NimbusJwtDecoder.withJwkSource(keys).build();
  }

  @Bean
  AuthorizationServerSettings settings() {
    return AuthorizationServerSettings.builder().build();
  }

  private static RegisteredClient.Builder client(String name) {
    return RegisteredClient.withId(name).clientId(name).clientSecret("{noop}" + passwordOf(name));
  }
}
