package io.pgtrial.service.access;

import io.pgtrial.api.launch.Secrets;
import java.util.Optional;
import java.util.UUID;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Tokens are long and random, so an unsalted SHA-256 is all that needs storing. */
@Repository
public class Tokens implements InitializingBean {
  private final JdbcClient jdbc;
  private final FirstToken firstToken;

  Tokens(JdbcClient jdbc, FirstToken firstToken) {
    this.jdbc = jdbc;
    this.firstToken = firstToken;
  }

  @Override
  public void afterPropertiesSet() {
    store("first", firstToken.secret(), new Caller(Caller.ADMIN, null));
  }

  public String issueFor(UUID agent) {
    String token = Secrets.generate();
    store("agent " + agent, token, new Caller(Caller.AGENT, agent));
    return token;
  }

  Optional<Caller> owner(String token) {
    return jdbc.sql("SELECT role, agent_id FROM control.tokens WHERE sha256 = ?")
        .param(Secrets.sha256(token))
        .query(Caller.class)
        .optional();
  }

  private void store(String name, String token, Caller owner) {
    jdbc.sql(
            """
            INSERT INTO control.tokens (name, sha256, role, agent_id) VALUES (?, ?, ?, ?)
            ON CONFLICT (name) DO UPDATE SET sha256 = excluded.sha256
            """)
        .param(name)
        .param(Secrets.sha256(token))
        .param(owner.role())
        .param(owner.agentId())
        .update();
  }
}
