package io.pgtrial.agent.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.pgtrial.api.Json;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.client.Problem;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.plan.Cache;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.run.TrialStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  private final Assignment assignment =
      new Assignment(UUID.randomUUID(), UUID.randomUUID(), 1, "", 0, 1, 30);
  private final Queue<Integer> answers = new ConcurrentLinkedQueue<>();
  private final List<String> received = new CopyOnWriteArrayList<>();
  private final List<Batch> stored = new CopyOnWriteArrayList<>();

  @TempDir private Path folder;
  private HttpServer server;
  private ServiceClient service;

  @BeforeEach
  void startService() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Batch batch =
                Json.read(new String(exchange.getRequestBody().readAllBytes(), UTF_8), Batch.class);
            received.add(
                Path.of(exchange.getRequestURI().getPath()).getFileName()
                    + ":"
                    + batch.finishedRound());
            int status = requireNonNullElse(answers.poll(), 204);
            if (status == 204) {
              stored.add(batch);
              exchange.sendResponseHeaders(status, -1);
            } else {
              exchange.getResponseHeaders().set("Content-Type", "application/problem+json");
              exchange.sendResponseHeaders(status, 0);
              Json.MAPPER.writeValue(
                  exchange.getResponseBody(),
                  new Problem(Problem.BLANK, "", status, "a cause", List.of()));
            }
          }
        });
    server.start();
    service =
        new ServiceClient(URI.create("http://127.0.0.1:" + server.getAddress().getPort()), "token");
  }

  @AfterEach
  void stopService() {
    server.stop(0);
  }

  @Test
  void batchesOutlastAnOutageAndARestartAndGoInOrder() throws IOException {
    Spool spool = spoolWithRounds(11);
    answers.addAll(List.of(204, 503));

    assertThatThrownBy(() -> spool.send(service)).isInstanceOf(ServiceException.class);
    assertThat(new Spool(folder).send(service)).isTrue();

    assertThat(received)
        .containsExactly(
            "1:1", "2:2", "2:2", "3:3", "4:4", "5:5", "6:6", "7:7", "8:8", "9:9", "10:10", "11:11");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void refusedBatchIsKeptAside() throws IOException {
    Spool spool = spoolWithRounds(1);
    answers.add(404);

    assertThat(spool.send(service)).isFalse();
    assertThat(spool.send(service)).isTrue();

    assertThat(received).hasSize(1);
    assertThat(folder.resolve("refused")).isNotEmptyDirectory();
  }

  @Test
  void batchThatCannotBeStoredCostsOnlyItsOwnTrialsAndTheNextIsTaken() throws IOException {
    Spool spool = new Spool(folder);
    Outbox outbox = new Outbox(assignment, spool, new QuietPeriods(Duration.ZERO));
    for (int round = 1; round <= 2; round++) {
      outbox.trial(ended(round, TrialEnd.unmeasured(TrialStatus.INVALID, "its own reason")));
      outbox.roundFinished(round);
      outbox.flush(null);
    }
    answers.add(400);

    assertThat(spool.send(service)).isTrue();

    assertThat(received).containsExactly("1:1", "1:1", "2:2");
    assertThat(stored)
        .extracting(batch -> batch.trials().getFirst().end().reason())
        .containsExactly("the service refused its results: a cause", "its own reason");
    assertThat(folder.resolve("refused")).isNotEmptyDirectory();
  }

  @Test
  void hugeResultsAreCutAndSpreadOverBatches() throws IOException {
    String huge = "ERROR: " + "\uD83D\uDC18".repeat(5_000_000) + " at line 7";
    List<ScriptFigures.StatementFigures> statements =
        Collections.nCopies(
            10_000, new ScriptFigures.StatementFigures(1, "x".repeat(200), 1, 0, 1.0));
    TrialEnd end =
        new TrialEnd(
            TrialStatus.FAILED,
            huge,
            Metrics.NONE,
            Evidence.NONE,
            Collections.nCopies(5, new ScriptFigures("a", Metrics.NONE, statements, null)),
            List.of(),
            List.of(),
            Map.of("search_path", huge),
            null);
    Spool spool = new Spool(folder);
    Outbox outbox = new Outbox(assignment, spool, new QuietPeriods(Duration.ZERO));
    IntStream.rangeClosed(1, 4).forEach(round -> outbox.trial(ended(round, end)));
    outbox.flush(Ending.failed(huge));

    spool.send(service);

    assertThat(stored).hasSize(3).allMatch(batch -> Json.write(batch).length() < 1 << 20);
    assertThat(
            List.of(
                stored.getFirst().trials().getFirst().end().reason(),
                stored.getLast().ending().reason()))
        .allSatisfy(
            reason ->
                assertThat(reason)
                    .hasSize(4000)
                    .startsWith("ERROR: ")
                    .contains("cut from 10000017 characters")
                    .endsWith("at line 7"));
  }

  @Test
  void batchThatTheDiskWillNotTakeIsSentFromMemoryInItsTurn() throws IOException {
    Spool spool = new Spool(folder.resolve("spool"));
    Outbox outbox = new Outbox(assignment, spool, new QuietPeriods(Duration.ZERO));
    Files.delete(folder.resolve("spool"));
    outbox.roundFinished(1);
    outbox.flush(null);
    Files.createDirectory(folder.resolve("spool"));
    outbox.roundFinished(2);
    outbox.flush(null);

    spool.send(service);

    assertThat(received).containsExactly("1:1", "2:2");
  }

  @Test
  void floodOfTrialsIsSplitAndItsRoundEndsWithTheLastBatch() throws IOException {
    Spool spool = new Spool(folder);
    Outbox outbox = new Outbox(assignment, spool, new QuietPeriods(Duration.ZERO));
    IntStream.rangeClosed(1, 100)
        .forEach(
            number ->
                outbox.trial(
                    new TrialUpdate(
                        number,
                        "w",
                        "s",
                        "v",
                        1,
                        1,
                        null,
                        false,
                        Cache.COLD,
                        Instant.EPOCH,
                        null,
                        null)));
    outbox.roundFinished(1);
    outbox.flush(null);

    spool.send(service);

    assertThat(received).containsExactly("1:null", "2:null", "3:1");
  }

  private static TrialUpdate ended(int round, TrialEnd end) {
    return new TrialUpdate(
        round, "w", "s", "v", round, 1, null, false, Cache.COLD, Instant.EPOCH, Instant.EPOCH, end);
  }

  private Spool spoolWithRounds(int rounds) throws IOException {
    Spool spool = new Spool(folder);
    Outbox outbox = new Outbox(assignment, spool, new QuietPeriods(Duration.ZERO));
    for (int round = 1; round <= rounds; round++) {
      outbox.roundFinished(round);
      outbox.flush(null);
      outbox.flush(null);
    }
    return spool;
  }
}
