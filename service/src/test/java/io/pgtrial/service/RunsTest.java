package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.client.InputError;
import io.pgtrial.api.client.Problem;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Progress;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.ReportFormat;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.service.results.Trials;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RunsTest extends ServiceTestBase {
  private final FakeAgent agent = agent("a");

  @ParameterizedTest
  @ValueSource(strings = {"application/yaml", "application/x-www-form-urlencoded", "text/plain"})
  void planIsAcceptedWhateverItsContentType(String type) {
    HttpResponse<String> response =
        send(
            "POST", "/runs", plan("seed: 7\nsettings: {a.b: 'x=1&y=%2 +é'}"), "Content-Type", type);

    Run run = Json.read(response.body(), Run.class);
    assertThat(response.statusCode()).isEqualTo(201);
    assertThat(response.headers().firstValue("Location")).contains("/api/v1/runs/" + run.id());
    assertThat(run.status()).isEqualTo(RunStatus.QUEUED);
    assertThat(run.seed()).isEqualTo(7);
    assertThat(agent.lease().plan()).endsWith("'x=1&y=%2 +é'}");
  }

  @Test
  void badPlanGetsEveryErrorAndNoRun() {
    ServiceException refusal =
        catchThrowableOfType(
            ServiceException.class, () -> admin.submit(plan("sed: 1\nevict: all"), "key"));

    assertThat(refusal.status()).isEqualTo(400);
    assertThat(refusal.errors())
        .extracting(InputError::place, InputError::line)
        .containsExactly(tuple("sed", 7), tuple("evict", 8));
    assertThat(ownRuns().items()).isEmpty();
  }

  @Test
  void planThatNoAgentMatchesIsRefused() {
    assertRefused(
        422,
        "no enrolled agent",
        () -> admin.submit(plan("").replace("hosts: {pool", "hosts: {rack"), pool));
    assertThat(ownRuns().items()).isEmpty();
  }

  @Test
  void repeatedSubmissionGivesTheSameRun() {
    Run first = admin.submit(plan(""), pool);

    assertThat(admin.submit(plan(""), pool).id()).isEqualTo(first.id());
    assertRefused(409, "another plan", () -> admin.submit(plan("seed: 1"), pool));
    assertThat(ownRuns().items()).hasSize(1);
  }

  @Test
  void runsArePagedNewestFirstAndFiltered() {
    List<String> runs = List.of(submit(), submit(), submit());
    admin.cancel(runs.get(1));

    Page<Run> first = ownRuns("limit", "2");
    submit();
    Page<Run> second = ownRuns("limit", "2", "cursor", first.nextCursor());

    assertThat(ids(first)).containsExactly(runs.get(2), runs.get(1));
    assertThat(ids(second)).containsExactly(runs.get(0));
    assertThat(second.nextCursor()).isNull();
    assertThat(ids(ownRuns("status", "cancelled", "label", "note:a,b:c", "since", "1h")))
        .containsExactly(runs.get(1));
    assertThat(ownRuns("label", "note:other").items()).isEmpty();
    assertThat(ownRuns("since", "2999-01-01").items()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "/runs?limit=0, 400, limit",
    "/runs?limit=x, 400, limit",
    "/runs?cursor=x, 400, cursor",
    "/runs?=x, 400, cannot read the parameters",
    "/runs?status=done, 400, status",
    "/runs?label=team, 400, key:value",
    "/runs?label=a:%00, 400, cannot take",
    "/runs?since=yesterday, 400, since",
    "/runs/12, 404, 12",
    "/runs/00000000-0000-0000-0000-000000000000/report, 404, no run",
    "/runs/00000000-0000-0000-0000-000000000000?wait=9, 400, wait",
    "/run, 404, no route"
  })
  void badRequestIsAProblemThatNamesTheCause(String path, int status, String cause) {
    HttpResponse<String> response = send("GET", path, "");

    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
    assertThat(Json.read(response.body(), Problem.class).detail()).contains(cause);
  }

  @Test
  void cancelledRunEndsOnceItsAgentHasStoppedAndKeepsItsTrials() {
    String run = submit();
    agent.lease();
    agent.sendRound(1, 20, 10);
    agent.send(agent.started(2, "pg17"));

    assertThat(admin.cancel(run).status()).isEqualTo(RunStatus.RUNNING);
    assertThat(agent.heartbeat()).isTrue();
    agent.end(Ending.STOPPED);

    Report report = awaitReport(run);
    assertThat(report.run().status()).isEqualTo(RunStatus.CANCELLED);
    assertThat(report.recommendations()).isEmpty();
    assertThat(report.run().outcome()).isEqualTo(Outcome.ERROR);
    assertThat(report.trials())
        .extracting(Trial::status)
        .containsExactly(TrialStatus.VALID, TrialStatus.VALID, TrialStatus.INVALID);
    assertThat(agent.tryLease()).isEmpty();
  }

  @Test
  void timeoutCountsTheTimeInTheQueue() {
    Report report = awaitReport(admin.submit(plan("timeout: 1ms"), pool).id().toString());

    assertThat(report.run().status()).isEqualTo(RunStatus.FAILED);
    assertThat(report.run().reason()).contains("timeout");
    assertThat(agent.tryLease()).isEmpty();
  }

  @Test
  void progressComesFromHeartbeatsAndBatchesAndVerdictsOnlyAtTheEnd() {
    String run = submit();
    agent.lease();
    agent.heartbeat();
    agent.sendRound(1, 20, 10);

    assertThat(admin.run(run, Duration.ZERO).progress())
        .isEqualTo(new Progress(2, 6, "measuring", 42L));
    assertThat(admin.report(run).get("comparisons")).isEmpty();
    JsonNode page = get("/runs/" + run + "/trials?limit=1");
    assertThat(page.at("/items/0/variant").asString()).isEqualTo("pg17");
    assertThat(
            get("/runs/" + run + "/trials?cursor=" + page.get("next_cursor").asString())
                .at("/items/0/variant")
                .asString())
        .isEqualTo("pg18");
  }

  @ParameterizedTest
  @CsvSource({
    "VALID, UNSUPPORTED, PASSED",
    "VALID, INVALID, PASSED",
    "VALID, FAILED, ERROR",
    "INVALID, UNSUPPORTED, ERROR"
  })
  void outcomeIsAnErrorIfATrialFailedOrNoneWasValid(
      TrialStatus pg17, TrialStatus pg18, Outcome outcome) {
    String run = submit();
    agent.lease();
    agent.send(
        pg17 == TrialStatus.VALID
            ? agent.valid(1, "pg17", 10)
            : agent.unmeasured(1, "pg17", pg17, "one cause"),
        agent.unmeasured(1, "pg18", pg18, "another cause"));
    agent.end(Ending.COMPLETED);

    Report report = awaitReport(run);
    assertThat(report.run().status()).isEqualTo(RunStatus.COMPLETED);
    assertThat(report.run().outcome()).isEqualTo(outcome);
    assertThat(report.notes())
        .anySatisfy(note -> assertThat(note).contains("pg18", pg18.toString(), "another cause"));
  }

  @Test
  void everyReportOpensBySayingThatNothingWasCompared() {
    String run = submit();
    agent.lease();
    agent.send(
        agent.valid(1, "pg17", 10),
        agent.unmeasured(1, "pg18", TrialStatus.UNSUPPORTED, "no uring"));
    agent.end(Ending.COMPLETED);
    String why = "othing was compared, because pg18 is unsupported: no uring";

    assertThat(awaitReport(run).run().outcome()).isEqualTo(Outcome.PASSED);
    assertThat(awaitReport(run).notes().getFirst()).isEqualTo("N" + why + ".");
    assertThat(admin.report(run, ReportFormat.MARKDOWN))
        .startsWith("## pgtrial: scan: completed\n\nN" + why);
    assertThat(admin.report(run, ReportFormat.JUNIT))
        .contains("<system-out>scan: completed\nN" + why, "skipped=\"1\"");
    assertThat(admin.report(run, ReportFormat.HTML)).contains("<p class=\"answer\">N" + why);
  }

  private Page<Run> ownRuns(String... parameters) {
    List<Map.Entry<String, String>> query =
        new ArrayList<>(List.of(Map.entry("label", "pool:" + pool)));
    for (int index = 0; index < parameters.length; index += 2) {
      query.add(Map.entry(parameters[index], parameters[index + 1]));
    }
    return admin.runs(query);
  }

  private static List<String> ids(Page<Run> page) {
    return page.items().stream().map(run -> run.id().toString()).toList();
  }

  @Test
  void runOfMoreTrialsThanAreFetchedAtOnceIsReportedAndStreamedWhole() {
    FakeAgent agent = agent("large");
    int rounds = Trials.CHUNK / 2 + 1;
    String run = submit(plan("").replace("rounds: 3", "rounds: " + rounds));
    agent.lease();
    agent.send(
        IntStream.rangeClosed(1, rounds)
            .boxed()
            .flatMap(
                round -> Stream.of(agent.valid(round, "pg17", 20), agent.valid(round, "pg18", 10)))
            .toArray(TrialUpdate[]::new));
    agent.end(Ending.COMPLETED);

    Report report = awaitReport(run);
    assertThat(report.findings().comparisons().getFirst().ratio().pairs()).isEqualTo(rounds);
    assertThat(report.trials())
        .hasSize(2 * rounds)
        .doesNotHaveDuplicates()
        .allMatch(trial -> trial.io().size() == 1);
    assertThat(
            send("GET", "/runs/" + run + "/events", "")
                .body()
                .lines()
                .filter("event: trial"::equals))
        .hasSize(2 * rounds);
  }
}
