package io.pgtrial.service.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OidcConfigTest {
  private static final OidcConfig BY_ADDRESS =
      OidcConfig.parse(
          """
          sign_in: {issuer: "https://id.example.com", client_id: a, client_secret: b, groups_claim: email, roles: {ann@example.com: admin}}
          ci: [{name: job, issuer: "https://id.example.com", audience: a, claims: {email: ann@example.com}}]
          """);

  @ParameterizedTest
  @CsvSource({"true, true", "false, false", ", false"})
  void addressGrantsARoleOnlyIfTheProviderVerifiedIt(Boolean verified, boolean grants) {
    Map<String, Object> claims =
        new HashMap<>(
            Map.of("iss", "https://id.example.com", "aud", "a", "email", "ann@example.com"));
    claims.put("email_verified", verified);

    assertThat(BY_ADDRESS.signIn().roleOf(claims).isPresent()).isEqualTo(grants);
    assertThat(BY_ADDRESS.jobs().getFirst().admits(claims)).isEqualTo(grants);
  }
}
