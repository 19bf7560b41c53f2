package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Heartbeat;
import io.pgtrial.api.client.ServiceClient;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AccessTest extends ServiceTestBase {
  @Test
  void everyRouteButTheSpecificationNeedsAKnownToken() {
    Set<String> open = Set.of("GET /docs", "GET /openapi.yaml", "GET /plan.schema.json");
    for (String operation : new Contract().operations()) {
      String[] parts =
          operation
              .replace("{id}", UUID.randomUUID().toString())
              .replaceAll("\\{\\w+}", "1")
              .split(" ", 2);
      for (String header : List.of("", "Bearer wrong", "Basic " + ADMIN_TOKEN)) {
        assertThat(send(parts[0], parts[1], "", "Authorization", header).statusCode())
            .as(operation)
            .isEqualTo(open.contains(operation) ? 200 : 401);
      }
    }
  }

  @Test
  void agentCannotSubmitReadOrEnrol() {
    FakeAgent agent = agent("a");

    assertRefused(403, "role", () -> agent.service.submit(plan(""), "key"));
    assertRefused(403, "role", () -> agent.service.runs(List.of()));
    assertRefused(403, "role", () -> agent.service.enrol(agent.host));
  }

  @Test
  void agentCannotActForAnother() {
    FakeAgent holder = agent("a");
    ServiceClient other = agent("b").service;
    submit();
    Assignment assignment = holder.lease();
    String batch = Json.write(new Batch(List.of(), List.of(), null, Ending.COMPLETED));

    assertRefused(403, "another agent", () -> other.lease(holder.enrolment.id(), Duration.ZERO));
    assertRefused(403, "another agent", () -> other.describe(holder.enrolment.id(), holder.host));
    assertRefused(
        403,
        "another agent",
        () -> other.heartbeat(assignment, new Heartbeat("a", null), Duration.ofSeconds(30)));
    assertRefused(403, "another agent", () -> other.storeBatch(assignment.id(), 1, 1, batch));
    assertThat(holder.heartbeat()).isFalse();
  }

  @Test
  void warehouseHoldsNoToken() {
    FakeAgent agent = agent("a");

    assertThat(
            WAREHOUSE
                .sql("SELECT string_agg(t::text, ' ') FROM control.tokens t")
                .query(String.class)
                .single())
        .contains(agent.enrolment.id().toString())
        .doesNotContain(agent.enrolment.token(), ADMIN_TOKEN);
  }
}
