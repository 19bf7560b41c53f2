package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.Json;
import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.Token;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Heartbeat;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.access.RequestRate;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AccessTest extends ServiceTestBase {
  @Test
  void everyRouteButTheSpecificationNeedsAKnownToken() {
    Set<String> open = Set.of("GET /docs", "GET /openapi.yaml", "GET /plan.schema.json");
    for (String operation : new Contract().operations()) {
      for (String header : List.of("", "Bearer wrong", "Basic " + ADMIN_TOKEN)) {
        assertThat(call(operation, header))
            .as(operation)
            .isEqualTo(open.contains(operation) ? 200 : 401);
      }
    }
  }

  @Test
  void eachRoleReachesItsOwnRoutesAndNoOthers() {
    String agentsWork = ".* (/assignments/.*|/agents/\\{id}/(host|lease))";
    String open = "GET /(docs|openapi.yaml|plan.schema.json)";
    String reading =
        "GET /(?!tokens|channels|assignments).*|POST /plans/validate|POST /sign-in-links";
    Map<Role, String> allowed =
        Map.of(
            Role.VIEWER, reading,
            Role.SUBMITTER,
                reading
                    + "|POST /runs|POST /runs/\\{id}/(cancel|annotation)|POST /imports|PUT /capacity|(PUT|DELETE) /schedules/.*"
                    + "|(PUT|DELETE) /runs/\\{id}/acceptance|DELETE /runs/\\{id}",
            Role.AGENT, open + "|POST /agents",
            Role.ADMIN, "(?!" + agentsWork + ").*");
    allowed.forEach(
        (role, routes) -> {
          String token = admin.createToken(new Token.Request(role + pool, role, null)).token();
          for (String operation : new Contract().operations()) {
            assertThat(call(operation, "Bearer " + token) != 403)
                .as(role + ": " + operation)
                .isEqualTo(operation.matches(routes));
          }
        });
  }

  @Test
  void runRecordsItsSubmitterWhoAloneMayCancelItBesidesAnAdmin() {
    agent("a");
    ServiceClient ann = withRole("ann", Role.SUBMITTER);
    ServiceClient ben = withRole("ben", Role.SUBMITTER);

    Run run = ann.submit(plan(""), "same key");

    assertThat(run.submittedBy()).isEqualTo("ann-" + pool);
    assertThat(ben.submit(plan(""), "same key").id()).isNotEqualTo(run.id());
    assertRefused(403, "submitted by ann", () -> ben.cancel(run.id().toString()));
    assertThat(ann.cancel(run.id().toString()).status()).isEqualTo(RunStatus.CANCELLED);
  }

  @Test
  void tokenPastItsRateIsToldToWaitAndOthersAreNot() {
    ServiceClient runaway = withRole("runaway", Role.VIEWER);
    Caller same = new Caller("runaway-" + pool, Role.VIEWER, null, "");
    for (int request = 1; request < RequestRate.PER_MINUTE; request++) {
      SERVICE.getBean(RequestRate.class).count(same);
    }
    runaway.runs(List.of());

    assertRefused(429, "12000 requests within a minute", () -> runaway.runs(List.of()));
    assertThat(send("GET", "/runs?limit=1", "").statusCode()).isEqualTo(200);
  }

  @Test
  void tokenStopsWorkingWhenItExpiresOrIsRevoked() {
    ServiceClient brief =
        admin.withToken(
            admin.createToken(new Token.Request("brief-" + pool, Role.VIEWER, "1ms")).token());
    ServiceClient revoked = withRole("revoked", Role.VIEWER);
    revoked.runs(List.of());
    assertRefused(409, "revoke it first", () -> withRole("revoked", Role.ADMIN));

    admin.revokeToken("revoked-" + pool);

    assertRefused(401, "has expired", () -> brief.runs(List.of()));
    withRole("revoked", Role.VIEWER).runs(List.of());
    assertRefused(401, "was revoked", () -> revoked.runs(List.of()));
    assertThat(admin.tokens())
        .filteredOn(token -> token.name().equals("revoked-" + pool))
        .hasSize(2)
        .allSatisfy(
            token ->
                assertThat(token.expiresAt()).isAfter(Instant.now().plus(Duration.ofDays(89))));
  }

  @Test
  void pathThatTheFirewallRejectsGetsAProblemDocument() {
    HttpResponse<String> response = send("GET", "/schedules/a%3Bb", "");

    assertThat(response.statusCode()).isEqualTo(400);
    assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
    assertThat(response.body()).contains("characters that are not allowed");
  }

  @Test
  void agentCannotTakeAnotherHostsName() {
    FakeAgent agent = agent("a");

    assertRefused(
        409,
        "another host name",
        () -> agent.service.describe(agent.enrolment.id(), agent("b").host));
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

  /** The status of a request for something that does not exist. */
  private static int call(String operation, String authorization) {
    String[] parts =
        operation
            .replace("{id}", UUID.randomUUID().toString())
            .replaceAll("\\{\\w+}", "1")
            .split(" ", 2);
    return send(parts[0], parts[1], "", "Authorization", authorization).statusCode();
  }
}
