package io.pgtrial.service.fleet;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.pgtrial.api.agent.Agent;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Publishes the fleet and its queue to Prometheus. Every replica reports the same figures. */
@Component
class FleetMeters {
  private static final String AGENTS = "control.agent_states WHERE state = ?";
  private static final String ASSIGNMENTS = "control.assignments WHERE status = ?";

  FleetMeters(JdbcClient jdbc, MeterRegistry meters) {
    for (Agent.State state : Agent.State.values()) {
      Gauge.builder("pgtrial.agents", () -> count(jdbc, AGENTS, state))
          .tag("state", state.toString())
          .register(meters);
    }
    for (String status : List.of("queued", "leased")) {
      Gauge.builder("pgtrial.assignments", () -> count(jdbc, ASSIGNMENTS, status))
          .tag("status", status)
          .register(meters);
    }
  }

  private static long count(JdbcClient jdbc, String rows, Object value) {
    return jdbc.sql("SELECT count(*) FROM " + rows)
        .param(value.toString())
        .query(Long.class)
        .single();
  }
}
