package io.pgtrial.service.fleet;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.agent.Agent;
import io.pgtrial.api.agent.Enrolment;
import io.pgtrial.api.agent.Host;
import io.pgtrial.service.access.Tokens;
import io.pgtrial.service.warehouse.JsonRows;
import io.pgtrial.service.web.Paging;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The enrolled agents. */
@Repository
public class Agents {
  private final JdbcClient jdbc;
  private final Tokens tokens;

  Agents(JdbcClient jdbc, Tokens tokens) {
    this.jdbc = jdbc;
    this.tokens = tokens;
  }

  public boolean anyHas(Map<String, String> labels) {
    return jdbc.sql("SELECT EXISTS (SELECT FROM control.agents WHERE labels @> ?::jsonb)")
        .param(Json.write(labels))
        .query(Boolean.class)
        .single();
  }

  @Transactional
  Enrolment enrol(Host host) {
    UUID id =
        jdbc.sql("INSERT INTO control.agents (description) VALUES (?::jsonb) RETURNING agent_id")
            .param(Json.write(host))
            .query(UUID.class)
            .single();
    return new Enrolment(id, tokens.issueFor(id));
  }

  void describe(UUID agent, Host host) {
    jdbc.sql(
            "UPDATE control.agents SET description = ?::jsonb, last_seen_at = clock_timestamp() WHERE agent_id = ?")
        .params(Json.write(host), agent)
        .update();
  }

  void seen(UUID agent) {
    jdbc.sql("UPDATE control.agents SET last_seen_at = clock_timestamp() WHERE agent_id = ?")
        .param(agent)
        .update();
  }

  Page<Agent> list(Paging paging) {
    return paging.page(
        jdbc.sql(
                """
                SELECT position, jsonb_build_object(
                    'id', agent_id, 'host', description, 'enrolled_at', enrolled_at, 'last_seen_at', last_seen_at)
                FROM control.agents
                WHERE position > ?
                ORDER BY position
                LIMIT ?
                """)
            .params(requireNonNullElse(paging.after(), 0L), paging.rowsToFetch())
            .query(JsonRows.positioned(Agent.class))
            .list());
  }
}
