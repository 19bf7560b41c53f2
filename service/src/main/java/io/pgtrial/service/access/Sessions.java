package io.pgtrial.service.access;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.access.Role;
import io.pgtrial.launch.Secrets;
import io.pgtrial.service.problems.Refusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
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
  private static final Duration LIFE = Duration.ofHours(12);
  static final Duration LINK_LIFE = Duration.ofHours(1);

  private static final String SPENT_LINK =
      "this link has been used, or has expired; pgtrial sign-in prints a new one";

  private record Found(@Nullable String token, @Nullable String person, @Nullable Role role) {}

  /** Opens a session, and gives the browser its cookie. */
  void begin(Caller caller, HttpServletRequest request, HttpServletResponse response) {
    Cookies.set(request, response, COOKIE, open(caller, false), LIFE);
  }

  /** Returns the secret for the cookie, or for the link. */
  String open(Caller caller, boolean link) {
    String secret = Secrets.generate();
    List<?> owner =
        caller.tokenSha256() != null
            ? Arrays.asList(caller.tokenSha256(), null, null)
            : Arrays.asList(null, caller.name(), caller.role().toString());
    jdbc.sql("DELETE FROM control.sessions WHERE expires_at < clock_timestamp()").update();
    jdbc.sql(
            "INSERT INTO control.sessions (sha256, token, person, role, is_link, expires_at) VALUES (?, ?, ?, ?, ?, clock_timestamp() + make_interval(secs => ?))")
        .param(Secrets.sha256(secret))
        .params(owner)
        .params(link, (link ? LINK_LIFE : LIFE).toSeconds())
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
        .map(this::caller);
  }

  /** Uses a link up, and returns the hash of the token that it stood for. */
  String redeem(String secret) {
    return jdbc.sql(
            "DELETE FROM control.sessions WHERE sha256 = ? AND is_link AND expires_at > clock_timestamp() RETURNING token")
        .param(Secrets.sha256(secret))
        .query(String.class)
        .optional()
        .orElseThrow(() -> Refusal.unauthorized(SPENT_LINK));
  }

  void close(String secret) {
    jdbc.sql("DELETE FROM control.sessions WHERE sha256 = ?")
        .param(Secrets.sha256(secret))
        .update();
  }

  private Caller caller(Found found) {
    return found.token() != null
        ? tokens.owner(found.token())
        : new Caller(requireNonNull(found.person()), requireNonNull(found.role()), null, null);
  }
}
