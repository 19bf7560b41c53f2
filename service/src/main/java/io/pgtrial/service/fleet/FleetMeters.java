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
  FleetMeters(JdbcClient jdbc, MeterRegistry meters) {
    for (Agent.State state : Agent.State.values()) {
      Gauge.builder(
              "pgtrial.agents",
              () ->
                  count(
                      jdbc,
                      "SELECT count(*) FROM control.agent_states WHERE state = ?",
                      state.toString()))
          .tag("state", state.toString())
          .register(meters);
    }
    for (String status : List.of("queued", "leased")) {
      Gauge.builder(
              "pgtrial.assignments",
              () ->
                  count(jdbc, "SELECT count(*) FROM control.assignments WHERE status = ?", status))
          .tag("status", status)
          .register(meters);
    }
  }

  private static long count(JdbcClient jdbc, String query, String value) {
    return jdbc.sql(query).param(value).query(Long.class).single();
  }
}
