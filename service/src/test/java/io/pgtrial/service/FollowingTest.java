package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.service.results.TrialWriter;
import io.pgtrial.service.results.Trials;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A caller who follows a run on several hosts gets each trial once. */
class FollowingTest extends ServiceTestBase {
  private final FakeAgent slow = agent("slow");
  private final FakeAgent fast = agent("fast");

  @Test
  void pagingDoesNotPassATrialThatWasStillRunning() {
    String run = start();
    TrialUpdate late = slow.valid(1, "pg17", 10);
    slow.send(
        Json.read(
            Json.write(
                Json.MAPPER.<ObjectNode>valueToTree(late).without(List.of("end", "ended_at"))),
            TrialUpdate.class));
    fast.sendRound(1, 20, 10);
    JsonNode first = get("/runs/" + run + "/trials?limit=1");

    slow.send(late);
    JsonNode rest = get("/runs/" + run + "/trials?cursor=" + first.get("next_cursor").asString());

    assertThat(Stream.of(first, rest).flatMap(page -> page.get("items").valueStream()))
        .extracting(
            trial ->
                trial.get("host").asString().replace(pool, "")
                    + " "
                    + trial.get("variant").asString())
        .containsExactly("fast pg17", "fast pg18", "slow pg17");
  }

  @Test
  void readerDoesNotPassATrialWhoseBatchHasNotCommitted() throws Exception {
    UUID run = UUID.fromString(start());
    Trials trials = SERVICE.getBean(Trials.class);
    TrialWriter.Origin origin =
        new TrialWriter.Origin(run, slow.assignment().id(), 1, slow.host.name(), false);
    FutureTask<Void> overtaking =
        new FutureTask<>(() -> fast.send(fast.valid(1, "pg18", 10)), null);

    List<?> seenMeanwhile =
        SERVICE
            .getBean(TransactionTemplate.class)
            .execute(
                _ -> {
                  SERVICE
                      .getBean(TrialWriter.class)
                      .store(
                          origin,
                          new Batch(List.of(slow.valid(1, "pg17", 10)), List.of(), null, null));
                  Thread.ofVirtual().start(overtaking);
                  await()
                      .until(
                          () ->
                              overtaking.isDone()
                                  || WAREHOUSE
                                      .sql("SELECT count(*) > 0 FROM pg_locks WHERE NOT granted")
                                      .query(Boolean.class)
                                      .single());
                  return CompletableFuture.supplyAsync(() -> trials.endedAfter(run, 0, 10)).join();
                });
    overtaking.get();

    assertThat(seenMeanwhile).isEmpty();
    assertThat(trials.endedAfter(run, 0, 10))
        .extracting(row -> row.item().variant())
        .containsExactly("pg17", "pg18");
  }

  private String start() {
    String run = submit(plan("each: host"));
    slow.lease();
    fast.lease();
    return run;
  }
}
