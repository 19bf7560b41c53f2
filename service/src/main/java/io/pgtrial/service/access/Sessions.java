package io.pgtrial.service.access;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.access.Role;
import io.pgtrial.launch.Secrets;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Stores browser sessions and sign-in links. A session that was opened with a token ends when that
 * token does.
 */
@Component
record Sessions(JdbcClient jdbc, Tokens tokens) {
  static final String COOKIE = "pgtrial_session";
  static final Duration LIFE = Duration.ofHours(12);
  static final Duration LINK_LIFE = Duration.ofHours(1);

  private record Found(@Nullable String token, @Nullable String person, @Nullable Role role) {}

  /** Returns the secret for the cookie, or for the link. */
  String open(Caller caller, boolean link) {
    String secret = Secrets.generate();
    boolean hasToken = caller.tokenSha256() != null;
    jdbc.sql("DELETE FROM control.sessions WHERE expires_at < clock_timestamp()").update();
    jdbc.sql(
            "INSERT INTO control.sessions (sha256, token, person, role, is_link, expires_at) VALUES (?, ?, ?, ?, ?, clock_timestamp() + make_interval(secs => ?))")
        .param(Secrets.sha256(secret))
        .param(caller.tokenSha256())
        .param(hasToken ? null : caller.name())
        .param(hasToken ? null : caller.role().toString())
        .param(link)
        .param((link ? LINK_LIFE : LIFE).toSeconds())
        .update();
    return secret;
  }

  /** Finds the caller that a cookie's secret stands for. */
  Optional<Caller> owner(String secret) {
    return jdbc.sql(
            "SELECT token, person, upper(role) AS role FROM control.sessions WHERE sha256 = ? AND NOT is_link AND expires_at > clock_timestamp()")
        .param(Secrets.sha256(secret))
        .query(Found.class)
        .optional()
        .map(
            found ->
                found.token() != null
                    ? tokens.owner(found.token())
                    : new Caller(
                        requireNonNull(found.person()), requireNonNull(found.role()), null, null));
  }

  /** Uses a link up, and returns the hash of the token that it stood for. */
  Optional<String> redeem(String secret) {
    return jdbc.sql(
            "DELETE FROM control.sessions WHERE sha256 = ? AND is_link AND expires_at > clock_timestamp() RETURNING token")
        .param(Secrets.sha256(secret))
        .query(String.class)
        .optional();
  }

  void close(String secret) {
    jdbc.sql("DELETE FROM control.sessions WHERE sha256 = ?")
        .param(Secrets.sha256(secret))
        .update();
  }
}
