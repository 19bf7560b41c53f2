package io.pgtrial.service.access;

import io.pgtrial.api.Page;
import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.Token;
import io.pgtrial.api.client.Problem;
import io.pgtrial.document.Durations;
import io.pgtrial.launch.Secrets;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.warehouse.JsonRows;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores tokens. They are long and random, so an unsalted SHA-256 is enough to protect them. */
@Repository
public class Tokens implements InitializingBean {
  private static final String FIRST = "admin";
  private static final String OF_AGENT = "agent-";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.@-]{0,99}");
  private static final Duration DEFAULT_LIFE = Duration.ofDays(90);

  private record Found(
      String name, Role role, @Nullable UUID agentId, boolean expired, boolean revoked) {}

  private final JdbcClient jdbc;
  private final FirstToken firstToken;

  Tokens(JdbcClient jdbc, FirstToken firstToken) {
    this.jdbc = jdbc;
    this.firstToken = firstToken;
  }

  /**
   * Registers the admin token. One that was revoked stays revoked, even if the environment still
   * gives it.
   */
  @Override
  public void afterPropertiesSet() {
    jdbc.sql(
            """
            INSERT INTO control.tokens (name, sha256, role)
            SELECT :name, :sha256, 'admin' WHERE NOT EXISTS (SELECT FROM control.tokens WHERE sha256 = :sha256)
            ON CONFLICT (name) WHERE revoked_at IS NULL DO UPDATE SET sha256 = excluded.sha256
            """)
        .param("name", FIRST)
        .param("sha256", Secrets.sha256(firstToken.secret()))
        .update();
  }

  public String issueFor(UUID agent) {
    return issue(OF_AGENT + agent, Role.AGENT, agent, null).token();
  }

  public void revokeFor(UUID agent) {
    revoke(OF_AGENT + agent);
  }

  Token.Issued issue(Token.Request request) {
    if (!NAME.matcher(request.name()).matches() || request.name().equals(FIRST)) {
      throw Refusal.badRequest(
          "a token's name is up to 100 letters, digits and . _ @ -, and not \"" + FIRST + "\"");
    }
    try {
      return issue(request.name(), request.role(), null, life(request.expiresIn()));
    } catch (DuplicateKeyException _) {
      throw Refusal.conflict(
          "there is a token named " + request.name() + "; revoke it first, or choose another name");
    }
  }

  void revoke(String name) {
    if (jdbc.sql(
                "UPDATE control.tokens SET revoked_at = coalesce(revoked_at, clock_timestamp()) WHERE name = ?")
            .param(name)
            .update()
        == 0) {
      throw Refusal.notFound("token named", name);
    }
  }

  Page<Token> list(Paging paging) {
    String select = "SELECT position, to_jsonb(t) - 'sha256' FROM control.tokens t ";
    return JsonRows.page(jdbc.sql(select + JsonRows.NEXT_PAGE), Token.class, paging);
  }

  /** Asks the warehouse each time, so that a revocation holds on every replica at once. */
  Caller owner(String sha256) {
    Found found =
        jdbc.sql(
                """
                SELECT name, upper(role) AS role, agent_id, revoked_at IS NOT NULL AS revoked, (expires_at <= clock_timestamp()) IS TRUE AS expired
                FROM control.tokens WHERE sha256 = ?
                """)
            .param(sha256)
            .query(Found.class)
            .optional()
            .orElse(null);
    if (found == null) {
      throw new Refusal(
          HttpStatus.UNAUTHORIZED, Problem.UNKNOWN_TOKEN, "the service does not know this token");
    }
    if (found.revoked() || found.expired()) {
      throw Refusal.unauthorized(
          "the token " + found.name() + (found.revoked() ? " was revoked" : " has expired"));
    }
    return new Caller(found.name(), found.role(), found.agentId(), sha256);
  }

  private Token.Issued issue(
      String name, Role role, @Nullable UUID agent, @Nullable Duration life) {
    String token = Secrets.generate();
    Token stored =
        jdbc.sql(
                """
                INSERT INTO control.tokens AS t (name, sha256, role, agent_id, expires_at)
                VALUES (?, ?, ?, ?, clock_timestamp() + ?::bigint * interval '1 ms')
                RETURNING to_jsonb(t)
                """)
            .params(name, Secrets.sha256(token), role.toString())
            .param(agent)
            .param(life == null ? null : life.toMillis())
            .query(JsonRows.as(Token.class))
            .single();
    return new Token.Issued(name, role, stored.expiresAt(), token);
  }

  private static @Nullable Duration life(@Nullable String text) {
    if (text == null) {
      return DEFAULT_LIFE;
    }
    Optional<Duration> life = Durations.parse(text).filter(Duration::isPositive);
    if (life.isEmpty() && !text.equalsIgnoreCase("never")) {
      throw Refusal.badRequest(
          "a token expires in a duration of up to 365d, such as 12h or 30d, or never; found \"%s\""
              .formatted(text));
    }
    return life.orElse(null);
  }
}
