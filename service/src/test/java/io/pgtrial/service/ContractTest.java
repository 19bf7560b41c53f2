package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.Token;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.history.Import;
import io.pgtrial.api.nightly.Channel;
import io.pgtrial.api.nightly.RunSchedule;
import io.pgtrial.api.run.Annotation;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

class ContractTest extends ServiceTestBase {
  private final Contract contract = new Contract();

  @Test
  void routesAndDocumentMatchBothWays() {
    Set<String> routes = new TreeSet<>();
    SERVICE
        .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
        .getHandlerMethods()
        .forEach(
            (mapping, handler) -> {
              if (handler.getBeanType().getPackageName().startsWith("io.pgtrial")) {
                for (String path :
                    mapping.getPatternValues().stream()
                        .filter(each -> each.startsWith(Contract.PREFIX))
                        .toList()) {
                  assertThat(mapping.getMethodsCondition().getMethods()).isNotEmpty();
                  mapping
                      .getMethodsCondition()
                      .getMethods()
                      .forEach(
                          method -> routes.add(method + " " + path.replace(Contract.PREFIX, "")));
                }
              }
            });

    assertThat(routes).isEqualTo(contract.operations());
  }

  @Test
  void everyOperationSucceedsWithinTheContract() {
    FakeAgent agent = agent("a");
    agent.service.describe(agent.enrolment.id(), agent.host);
    send("POST", "/plans/validate", plan(""));
    String run = submit(plan("").replace("rounds: 3", "rounds: {min: 1, max: 2}"));
    Assignment assignment = agent.lease();
    agent.heartbeat();
    agent.sendRound(1, 20, 10);
    agent.service.look(assignment, 1);
    admin.cancel(run);
    agent.end(Ending.STOPPED);
    awaitReport(run);
    admin.annotate(run, new Annotation("a", true));
    admin.withdrawAcceptance(run);
    String unwanted = submit();
    admin.cancel(unwanted);
    awaitReport(unwanted);
    admin.delete(unwanted);
    admin.accept(HistoryTest.failAgainstHistory(this, agent));
    admin.importRuns(new Import(ImportTest.output("9.6.txt"), pool, null, null, null, pool, null));
    admin.replaceDemand(
        "services: [{service: a, plan: a, workload: a, variant: a, instance_class: a, peak_tps: 1}]");
    admin.signInLink();
    admin.putChannel(pool, new Channel.Request(PROXY.url().toString(), null, null));
    admin.putSchedule(pool, new RunSchedule.Request("0 0 29 2 *", null, plan("")));
    admin.channel(pool);
    admin.channels();
    admin.schedule(pool);
    admin.schedules();
    admin.deleteSchedule(pool);
    admin.deleteChannel(pool);
    admin.drain(agent.enrolment.id());
    admin.resume(agent.enrolment.id());
    admin.remove(agent("b").enrolment.id());
    admin.revokeToken(admin.createToken(new Token.Request(pool, Role.VIEWER, "1h")).name());
    for (String path :
        List.of(
            "/runs",
            "/runs/" + run + "/trials",
            "/runs/" + run + "/events",
            "/runs/" + run + "/comparisons?baseline=pg18",
            "/agents",
            "/tokens",
            "/history",
            "/capacity",
            "/openapi.yaml",
            "/plan.schema.json",
            "/docs")) {
      send("GET", path, "");
    }

    assertThat(PROXY.succeeded()).hasSameElementsAs(contract.operations());
  }

  @Test
  void checkerNoticesWhatTheDocumentDoesNotAllow() {
    assertThat(violations(200, "{\"items\": [], \"next_cursor\": null}")).isEmpty();
    assertThat(violations(200, "{\"items\": [], \"next_cursor\": null, \"extra\": 1}"))
        .singleElement()
        .asString()
        .contains("extra");
    assertThat(violations(200, "{\"items\": []}"))
        .singleElement()
        .asString()
        .contains("next_cursor");
    assertThat(violations(418, "{}")).singleElement().asString().contains("undocumented status");
  }

  @Test
  void browsablePageAndItsFilesNeedNoToken() throws Exception {
    URI page =
        URI.create("http://127.0.0.1:" + PgtrialService.port(SERVICE) + Contract.PREFIX + "/docs");
    try (HttpClient http = HttpClient.newHttpClient()) {
      String html =
          http.send(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.ofString())
              .body();

      assertThat(
              Pattern.compile("\"([^\"]+\\.(js|css|yaml))\"")
                  .matcher(html)
                  .results()
                  .map(link -> page.resolve(link.group(1))))
          .hasSize(3)
          .allSatisfy(
              file ->
                  assertThat(
                          http.send(
                                  HttpRequest.newBuilder(file).build(),
                                  HttpResponse.BodyHandlers.discarding())
                              .statusCode())
                      .isEqualTo(200));
    }
  }

  private List<String> violations(int status, String body) {
    return contract.violations(
        new Contract.Exchange(
            "GET",
            URI.create("/api/v1/runs"),
            "",
            status,
            Map.of("Content-Type", List.of("application/json")),
            body));
  }
}
