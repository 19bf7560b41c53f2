package io.pgtrial.service.access;

import io.pgtrial.launch.Secrets;
import java.time.Duration;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Browsers that have signed in, and links that sign in. Each lasts no longer than the token behind
 * it.
 */
@Repository
class Sessions {
  static final String COOKIE = "pgtrial_session";
  static final Duration LIFE = Duration.ofHours(12);
  static final Duration LINK_LIFE = Duration.ofHours(1);

  private final JdbcClient jdbc;

  Sessions(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Returns the secret for the cookie, or for the link. */
  String open(Caller caller, boolean link) {
    String secret = Secrets.generate();
    jdbc.sql("DELETE FROM control.sessions WHERE expires_at < clock_timestamp()").update();
    jdbc.sql(
            "INSERT INTO control.sessions (sha256, token, is_link, expires_at) VALUES (?, ?, ?, clock_timestamp() + make_interval(secs => ?))")
        .params(
            Secrets.sha256(secret),
            caller.tokenSha256(),
            link,
            (link ? LINK_LIFE : LIFE).toSeconds())
        .update();
    return secret;
  }

  /** The hash of the token that the secret stands for. */
  Optional<String> token(String secret, boolean link) {
    return jdbc.sql(
            "SELECT token FROM control.sessions WHERE sha256 = ? AND is_link = ? AND expires_at > clock_timestamp()")
        .params(Secrets.sha256(secret), link)
        .query(String.class)
        .optional();
  }

  void close(String secret) {
    jdbc.sql("DELETE FROM control.sessions WHERE sha256 = ?")
        .param(Secrets.sha256(secret))
        .update();
  }
}
