package io.pgtrial.service.access;

import io.pgtrial.api.access.Role;
import io.pgtrial.document.Documents;
import io.pgtrial.document.Field;
import io.pgtrial.document.InvalidDocument;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file that {@code PGTRIAL_OIDC} names: who may sign in through an identity provider, and which
 * CI jobs need no stored token.
 */
record OidcConfig(@Nullable SignIn signIn, List<Job> jobs) {
  static final OidcConfig NONE = new OidcConfig(null, List.of());

  private static final String EMAIL = "email";
  private static final String EMAIL_VERIFIED = "email_verified";

  /** The roles that can be granted, from the fewest rights to the most. */
  private static final List<Role> ROLES = List.of(Role.VIEWER, Role.SUBMITTER, Role.ADMIN);

  /**
   * The provider that people sign in with.
   *
   * @param roles by the name of a group
   */
  record SignIn(
      String issuer,
      String clientId,
      String clientSecret,
      List<String> scopes,
      String nameClaim,
      String groupsClaim,
      Map<String, Role> roles) {
    /** The highest role of any of the person's groups. */
    Optional<Role> roleOf(Map<String, Object> claims) {
      return vouchedFor(claims, groupsClaim)
          .flatMap(group -> Stream.ofNullable(roles.get(group)))
          .max(Comparator.comparingInt(ROLES::indexOf));
    }

    /**
     * What to call a newcomer. A name grants nothing, so an address serves unless the provider says
     * that it is unverified.
     */
    Optional<String> nameIn(Map<String, Object> claims) {
      return nameClaim.equals(EMAIL) && values(claims.get(EMAIL_VERIFIED)).anyMatch("false"::equals)
          ? Optional.empty()
          : values(claims.get(nameClaim)).findFirst();
    }

    @Override
    public String toString() {
      return "sign-in with " + issuer;
    }
  }

  /**
   * The CI jobs whose tokens come from this issuer, for this audience, and have all of these
   * claims.
   */
  record Job(String name, String issuer, String audience, Map<String, String> claims, Role role) {
    boolean admits(Map<String, Object> token) {
      return issuer.equals(String.valueOf(token.get("iss")))
          && values(token.get("aud")).anyMatch(audience::equals)
          && claims.entrySet().stream()
              .allMatch(
                  claim -> vouchedFor(token, claim.getKey()).anyMatch(claim.getValue()::equals));
    }
  }

  static OidcConfig load(Path file) {
    try {
      return parse(Documents.read(file));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot read " + file + ", which PGTRIAL_OIDC names: " + e);
    } catch (InvalidDocument e) {
      throw new IllegalArgumentException(
          file + ", which PGTRIAL_OIDC names, is not valid:\n" + e.getMessage());
    }
  }

  static OidcConfig parse(String text) {
    Field file = Field.root(Documents.parse(text));
    file.expectKeys(List.of("sign_in", "ci"));
    OidcConfig config =
        new OidcConfig(
            file.get("sign_in").isPresent() ? signIn(file.get("sign_in")) : null,
            file.get("ci").items().stream().map(OidcConfig::job).toList());
    file.throwErrors();
    return config;
  }

  private static SignIn signIn(Field field) {
    field.expectKeys(
        List.of(
            "issuer",
            "client_id",
            "client_secret",
            "scopes",
            "name_claim",
            "groups_claim",
            "roles"));
    Field asked = field.get("scopes");
    Stream<String> scopes =
        asked.isPresent()
            ? asked.oneOrMany().stream().flatMap(scope -> scope.name().stream())
            : Stream.of("profile", "email");
    return new SignIn(
        issuer(field),
        required(field, "client_id"),
        required(field, "client_secret"),
        Stream.concat(Stream.of("openid"), scopes).distinct().toList(),
        field.get("name_claim").name().orElse(EMAIL),
        field.get("groups_claim").name().orElse("groups"),
        field.get("roles").required().namedEntries(role -> role.choice(ROLES)));
  }

  private static Job job(Field field) {
    field.expectKeys(List.of("name", "issuer", "audience", "claims", "role"));
    Map<String, String> claims = field.get("claims").textEntries();
    if (claims.isEmpty()) {
      field
          .get("claims")
          .reject(
              "name at least one claim, such as the repository, or every user of the issuer would be let in");
    }
    return new Job(
        field.get("name").required().name().orElse(""),
        issuer(field),
        required(field, "audience"),
        claims,
        field.get("role").choice(ROLES).orElse(Role.SUBMITTER));
  }

  private static String issuer(Field field) {
    String issuer = required(field, "issuer");
    if (!issuer.isEmpty()
        && !issuer.matches("https://\\S+|http://(localhost|127\\.0\\.0\\.1)([:/]\\S*)?")) {
      field.get("issuer").expected("an https URL");
    }
    return issuer;
  }

  private static String required(Field field, String key) {
    return field.get(key).required().text().orElse("");
  }

  /**
   * The values of a claim that may grant a role. An address counts only if the provider says that
   * it has verified it, since some let people choose any address.
   */
  private static Stream<String> vouchedFor(Map<String, Object> claims, String name) {
    return name.equals(EMAIL) && values(claims.get(EMAIL_VERIFIED)).noneMatch("true"::equals)
        ? Stream.empty()
        : values(claims.get(name));
  }

  /** A claim is one value or a list of them. */
  private static Stream<String> values(@Nullable Object claim) {
    return claim instanceof Collection<?> list
        ? list.stream().map(String::valueOf)
        : Stream.ofNullable(claim).map(String::valueOf);
  }
}
