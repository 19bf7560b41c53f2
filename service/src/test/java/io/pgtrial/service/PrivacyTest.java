package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pgtrial.api.Json;
import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.Token;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.run.ReportFormat;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.service.results.EarlierResults;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Who sees the values of a plan, and those that an earlier release stored. */
class PrivacyTest extends ServiceTestBase {
  private final String secret = "zq" + UUID.randomUUID().toString().replace("-", "");
  private final String owner = token("owner", Role.SUBMITTER);
  private final String colleague = token("colleague", Role.SUBMITTER);
  private final String viewer = token("viewer", Role.VIEWER);
  private final String plan =
      plan("")
          .replace("{postgres: 18}", "{postgres: 18, setup: \"SELECT '%s'\"}".formatted(secret));

  @AutoClose private final HttpClient http = HttpClient.newHttpClient();

  @Test
  void plansValuesAreShownOnlyToItsSubmitterAndToAdmins() {
    String run = complete(plan);

    for (String path :
        List.of(
            "/runs/new?from=" + run,
            "/api/v1/runs/" + run + "/report",
            "/api/v1/runs/" + run + "/comparisons?baseline=pg18")) {
      assertThat(List.of(read(path, owner), read(path, ADMIN_TOKEN)))
          .allMatch(body -> body.contains(secret), path);
      assertThat(List.of(read(path, colleague), read(path, viewer)))
          .noneMatch(body -> body.contains(secret));
    }
    assertThat(read("/api/v1/runs/" + run + "/report", viewer)).contains("SELECT '?'");
    assertThat(viewsWithTheSecret()).isEmpty();
  }

  @Test
  void valuesThatAnEarlierReleaseStoredAreShownOnlyToAdmins() {
    String run = complete(plan(""));
    storeAsAnEarlierRelease(run);

    SERVICE.getBean(EarlierResults.class).afterPropertiesSet();

    for (String path : List.of("", "/trials", "/report")) {
      assertThat(read("/api/v1/runs/" + run + path, ADMIN_TOKEN)).as(path).contains(secret);
    }
    for (String path :
        Stream.concat(
                Stream.of("", "/trials", "/events", "/comparisons?baseline=pg18"),
                Stream.of(ReportFormat.values()).map(format -> "/report?format=" + format))
            .toList()) {
      assertThat(List.of(owner, viewer))
          .allSatisfy(
              token ->
                  assertThat(read("/api/v1/runs/" + run + path, token))
                      .as(path)
                      .contains("scan")
                      .doesNotContain(secret));
    }
    assertThat(viewsWithTheSecret()).isEmpty();
  }

  @Test
  void errorFromAnAgentThatDoesNotMaskIsNotStored() {
    FakeAgent agent = agent("a");
    String run = submit();
    agent.lease();
    agent.send(agent.unmeasured(1, "pg17", TrialStatus.FAILED, failingRow()));
    agent.end(Ending.COMPLETED);

    assertThat(awaitReport(run).run().reason()).contains("Failing row contains (?)");
    assertThat(tablesWith(secret)).isEmpty();
  }

  @Test
  void deletedRunLeavesNothingBehind() {
    String run = complete(plan);
    String other = complete(plan(""));
    assertRefused(403, "submitted by owner", () -> admin.withToken(colleague).delete(run));
    assertRefused(403, "role", () -> admin.withToken(viewer).delete(run));
    assertThat(tablesWith(secret)).isNotEmpty();

    admin.withToken(owner).delete(run);

    assertRefused(404, run, () -> admin.delete(run));
    assertThat(tablesWith(secret)).isEmpty();
    await().untilAsserted(() -> assertThat(tablesWith(run)).isEmpty());
    assertThat(awaitReport(other).findings().comparisons()).hasSize(1);
  }

  private String failingRow() {
    return "ERROR: new row violates check constraint \"c\"\n  Detail: Failing row contains ("
        + secret
        + ").";
  }

  private void storeAsAnEarlierRelease(String run) {
    WAREHOUSE
        .sql(
            """
            WITH earlier AS (INSERT INTO control.earlier_runs (run_id) VALUES (:run)),
                 settings AS (INSERT INTO warehouse.setting_sets VALUES (:secret, jsonb_build_object('app.jwt', :secret))),
                 run AS (UPDATE control.runs SET reason = :error WHERE run_id = :run),
                 compared AS (UPDATE warehouse.comparisons SET differing_rows = ARRAY['- ' || :secret] WHERE run_id = :run)
            UPDATE warehouse.trials
            SET scripts = :scripts::jsonb, setting_set = :secret,
                evidence = evidence || jsonb_build_object('query_plan', 'Filter: (a = ' || quote_literal(:secret) || ')')
            WHERE run_id = :run
            """)
        .param("run", UUID.fromString(run))
        .param("secret", secret)
        .param("error", failingRow())
        .param(
            "scripts",
            """
            [{"name": "scan", "metrics": {}, "statements": [], "query": {"failed_values": [], "error": %s,
              "answers": [{"rows": 1, "hash": "f", "floats": 0, "tolerance": 0, "sample": ["%s"]}]}}]
            """
                .formatted(Json.write(failingRow().replace("ERROR: ", "")), secret))
        .update();
  }

  private String complete(String text) {
    FakeAgent agent = agent("a");
    String run = admin.withToken(owner).submit(text, UUID.randomUUID().toString()).id().toString();
    agent.lease();
    for (int round = 1; round <= 3; round++) {
      agent.sendRound(round, 200 + round, 100 + round);
    }
    agent.end(Ending.COMPLETED);
    awaitReport(run);
    return run;
  }

  private List<String> viewsWithTheSecret() {
    return relationsWith(secret, "table_schema = 'reporting'");
  }

  private static List<String> tablesWith(String text) {
    return relationsWith(
        text, "table_schema IN ('control', 'warehouse') AND table_type = 'BASE TABLE'");
  }

  private static List<String> relationsWith(String text, String condition) {
    List<String> all =
        WAREHOUSE
            .sql(
                "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE "
                    + condition)
            .query(String.class)
            .list();
    assertThat(all).isNotEmpty();
    return all.stream()
        .filter(
            name ->
                WAREHOUSE
                    .sql(
                        "SELECT EXISTS (SELECT FROM "
                            + name
                            + " r WHERE strpos(to_jsonb(r)::text, ?) > 0)")
                    .param(text)
                    .query(Boolean.class)
                    .single())
        .toList();
  }

  private String token(String name, Role role) {
    return admin.createToken(new Token.Request(name + pool, role, null)).token();
  }

  private String read(String path, String token) {
    return http.sendAsync(
            HttpRequest.newBuilder(
                    URI.create("http://127.0.0.1:" + PgtrialService.port(SERVICE) + path))
                .header("Authorization", "Bearer " + token)
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .join()
        .body();
  }
}
