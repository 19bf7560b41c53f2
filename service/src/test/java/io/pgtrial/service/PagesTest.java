package io.pgtrial.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.access.Role;
import io.pgtrial.api.access.Token;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.nightly.Channel;
import io.pgtrial.api.nightly.RunSchedule;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.document.Documents;
import java.net.CookieManager;
import java.net.URI;
import java.net.URL;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a browser's session may do, and what the pages make of users' text. */
class PagesTest extends ServiceTestBase {
  private static final URI URL = URI.create("http://127.0.0.1:" + PgtrialService.port(SERVICE));

  @AutoClose
  private final HttpClient browser =
      HttpClient.newBuilder().cookieHandler(new CookieManager()).build();

  @Test
  void pageAsksForASignInAndThenGoesOnOnlyWithinTheService() {
    assertThat(location(open("/agents"))).contains("/sign-in?next=");
    assertThat(post("/sign-in", "token=wrong").statusCode()).isEqualTo(401);
    assertThat(post("/sign-in", "token=" + token(Role.AGENT)).body()).contains("cannot sign in");

    String form = "token=" + token(Role.VIEWER) + "&next=";
    HttpResponse<String> signedIn = post("/sign-in", form + "/agents");

    assertThat(location(signedIn)).isEqualTo("/agents");
    assertThat(signedIn.headers().allValues("Set-Cookie"))
        .anySatisfy(cookie -> assertThat(cookie).contains("HttpOnly", "SameSite=Lax", "Max-Age"));
    assertThat(open("/agents").statusCode()).isEqualTo(200);
    assertThat(location(post("/sign-in", form + "/runs?label=a:b,c:d@e")))
        .isEqualTo("/runs?label=a:b,c:d@e");
    assertThat(location(post("/sign-in", form + "//example.invalid"))).isEqualTo("/runs");
  }

  @Test
  void sessionChangesNothingWithoutTheCsrfTokenOrTheRole() {
    agent("a");
    String run = submit();
    String cancel = "/runs/" + run + "/cancel";

    post("/sign-in", "token=" + token(Role.VIEWER));
    assertThat(post(cancel, "").statusCode()).isEqualTo(403);
    assertThat(post("/runs", "plan=" + URLEncoder.encode(plan(""), UTF_8)).statusCode())
        .isEqualTo(403);

    post("/sign-in", "token=" + token(Role.ADMIN));
    assertThat(postAsIs(cancel, "").statusCode()).isEqualTo(403);
    assertThat(postAsIs(Contract.PREFIX + cancel, "").statusCode()).isIn(401, 403);
    assertThat(admin.run(run, Duration.ZERO).status()).isEqualTo(RunStatus.QUEUED);

    assertThat(post(cancel, "").statusCode()).isEqualTo(303);
    assertThat(admin.run(run, Duration.ZERO).status()).isEqualTo(RunStatus.CANCELLED);
  }

  @ParameterizedTest
  @EnumSource(names = {"VIEWER", "SUBMITTER", "ADMIN"})
  void everyLinkThatARoleIsOfferedOpens(Role role) {
    String run = measured("", "pg18", "pg17");
    post("/sign-in", "token=" + token(role));

    HttpResponse<String> page = open("/runs/" + run);

    assertThat(TestDeployment.links(page))
        .filteredOn(link -> page.body().contains("href=\"" + link + "\""))
        .contains("/schedules")
        .allSatisfy(link -> assertThat(open(link).statusCode()).as(link).isEqualTo(200));
    assertThat(page.body().contains("Only an admin may do this.")).isEqualTo(role != Role.ADMIN);
    assertThat(post("/runs/" + run + "/delete", "").statusCode())
        .isEqualTo(role == Role.ADMIN ? 303 : 403);
    assertThat(open("/runs/" + run).statusCode()).isEqualTo(role == Role.ADMIN ? 404 : 200);
  }

  @Test
  void runWhoseDumpNoAgentHasAnyMoreSaysWhyItCannotRunAgain() {
    FakeAgent agent = agent("a");
    agent.offerDataset("app");
    String run =
        submit(plan("").replace("type: seq-scan", "type: sql, dataset: app, query: SELECT 1"));
    admin.cancel(run);
    post("/sign-in", "token=" + token(Role.ADMIN));
    assertThat(open("/runs/" + run).body()).contains("/again?key=");

    agent.offerDataset("other");

    assertThat(open("/runs/" + run).body())
        .contains("It cannot run again from here", "names the datasets [app]", "upgrade-check")
        .doesNotContain("/again?key=");
  }

  @Test
  void scheduleThatCannotRunAndChannelThatFailsDoNotLookHealthy() {
    FakeAgent agent = agent("a");
    admin.putChannel(pool, new Channel.Request(PROXY.url() + "/never-sent", null, null));
    admin.putSchedule(pool, new RunSchedule.Request("0 0 29 2 *", null, plan("")));
    post("/sign-in", "token=" + token(Role.ADMIN));
    assertThat(open("/schedules/" + pool).body()).doesNotContain("blocked");

    admin.remove(agent.enrolment.id());
    WAREHOUSE
        .sql(
            "INSERT INTO control.notifications (id, channel, message, attempts, last_error) VALUES (gen_random_uuid(), ?, ?::jsonb, 3, 'it answered 500')")
        .params(
            pool, "{\"name\": \"shop\", \"outcome\": \"failed\", \"answer\": \"It is <slower>.\"}")
        .update();

    assertThat(open("/schedules/" + pool).body())
        .contains("badge blocked", "It cannot run, since no ");
    assertThat(open("/channels").body())
        .containsPattern(pool + "\\s*<span class=\"badge failing\"")
        .contains("since it answered 500", "shop: failed. It is &lt;slower&gt;.");
  }

  @Test
  void sessionEndsWithItsToken() {
    post("/sign-in", "token=" + token(Role.VIEWER));
    assertThat(open("/runs").statusCode()).isEqualTo(200);

    admin.revokeToken(Role.VIEWER + pool);

    assertThat(location(open("/runs"))).contains("/sign-in");
  }

  @Test
  void usersTextStaysTextOnEveryPageAndInTheFile() {
    String markup = "</script><b>名前";
    FakeAgent agent = agent("a");
    String run = submit(plan("").replace("a,b:c", markup));
    agent.lease();
    agent.sendRound(1, 200, 100);
    agent.sendRound(2, 210, 101);
    agent.send(
        agent.valid(3, "pg17", 205), agent.unmeasured(3, "pg18", TrialStatus.FAILED, markup));
    admin.cancel(run);
    post("/sign-in", "token=" + token(Role.VIEWER));

    for (String path :
        List.of(
            "/runs?label=pool%3D" + pool,
            "/runs/" + run,
            Contract.PREFIX + "/runs/" + run + "/report?format=html")) {
      assertThat(open(path).body())
          .as(path)
          .contains("&lt;/script&gt;&lt;b&gt;名前")
          .doesNotContain(markup);
    }
  }

  @Test
  void aFormSentTwiceStartsOneRunAndAPlanComesBackAsYaml() {
    agent("a");
    post("/sign-in", "token=" + token(Role.SUBMITTER));
    String form =
        "key="
            + UUID.randomUUID()
            + "&plan="
            + URLEncoder.encode(Documents.toJson(Documents.parse(plan(""))), UTF_8);

    String run = location(post("/runs", form));

    assertThat(location(post("/runs", form))).isEqualTo(run);
    assertThat(open("/runs/new?from=" + run.replace("/runs/", "")).body()).contains("name: scan\n");
    assertThat(post("/runs", "plan=" + "a".repeat(3 << 20)).body())
        .contains("The plan was not accepted");
  }

  @Test
  void theListFindsRunsByTheirBadgeAndByLabelsAsPeopleTypeThem() {
    String run = measured("gates: [{workload: scan, max_regression: 5%}]", "pg17", "pg18");
    post("/sign-in", "token=" + token(Role.VIEWER));

    for (String labels :
        List.of(
            "pool: " + pool,
            "pool = " + pool,
            "note=a,b:c, pool=" + pool,
            "pool=" + pool + " note=a,b:c")) {
      assertThat(open("/runs?status=failed&label=" + URLEncoder.encode(labels, UTF_8)).body())
          .as(labels)
          .contains(run, "this needs a submitter");
    }
    assertThat(open("/history?label=pool%3Dnone").body()).contains("No series matches");
  }

  @Test
  void runThatBrokeOffIsNotListedAsAFailedGate() {
    agent("a");
    String run = submit(plan("timeout: 1ms"));
    awaitReport(run);
    post("/sign-in", "token=" + token(Role.VIEWER));

    assertThat(open("/runs?status=error&label=pool%3D" + pool).body()).contains(run, "badge error");
    assertThat(open("/runs?status=failed&label=pool%3D" + pool).body()).doesNotContain(run);
  }

  @Test
  void versionsLinkToTheirRunsWhicheverWasTheBaseline() {
    String run = measured("baseline: pg18", "pg18", "pg17");
    post("/sign-in", "token=" + token(Role.VIEWER));

    assertThat(open("/versions").body())
        .contains("18 was better than 17 in")
        .containsPattern(run + "\">scan</a>[^<]*: 2.00x \\(2.00 to 2.00\\), better");
    assertThat(open("/runs/" + run).body())
        .contains("badge completed")
        .doesNotContain("badge passed");
  }

  @Test
  void aRunWhoseSidesDifferInASettingIsLeftOutOfTheMeans() {
    String run =
        measured(
            "",
            "pg18",
            "pg17",
            "{name: pg18, postgres: 18, settings: {effective_io_concurrency: 16}}");
    post("/sign-in", "token=" + token(Role.VIEWER));

    assertThat(open("/versions").body())
        .containsPattern(
            run
                + "\">scan</a>[^<]*left out of the mean, since the sides differed in effective_io_concurrency");
  }

  private String measured(String keys, String fast, String slow) {
    return measured(keys, fast, slow, "{postgres: 18}");
  }

  private String measured(String keys, String fast, String slow, String variantOn18) {
    FakeAgent agent = agent("a");
    String run = submit(plan(keys).replace("{postgres: 18}", variantOn18));
    agent.lease();
    for (int round = 1; round <= 3; round++) {
      agent.send(agent.valid(round, fast, 100), agent.valid(round, slow, 200));
    }
    agent.end(Ending.COMPLETED);
    awaitReport(run);
    return run;
  }

  private String token(Role role) {
    return admin.createToken(new Token.Request(role + pool, role, null)).token();
  }

  private HttpResponse<String> open(String path) {
    return exchange(HttpRequest.newBuilder(URL.resolve(path)));
  }

  /** Sends a form with the CSRF token that a page holds. */
  private HttpResponse<String> post(String path, String form) {
    String csrf =
        Pattern.compile("name=\"_csrf\" value=\"([^\"]+)")
            .matcher(open("/sign-in").body())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    return postAsIs(path, "_csrf=" + csrf + "&" + form);
  }

  private HttpResponse<String> postAsIs(String path, String form) {
    return exchange(
        HttpRequest.newBuilder(URL.resolve(path))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(form)));
  }

  private HttpResponse<String> exchange(HttpRequest.Builder request) {
    return browser.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  private static String location(HttpResponse<String> response) {
    return response.headers().firstValue("Location").orElseThrow();
  }
}
