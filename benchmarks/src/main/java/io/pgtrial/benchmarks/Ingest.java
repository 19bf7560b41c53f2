package io.pgtrial.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Sample;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/** The most samples a second that one service stores, beside plain COPY into the same table. */
final class Ingest {
  private static final int SENDERS = 4;
  private static final String COPY =
      "COPY warehouse.samples (trial_id, second, sampled_at, duration_ms, transactions, failed_transactions, latency_mean_ms, latency_p50_ms, latency_p99_ms, latency_max_ms) FROM STDIN CSV";

  private final Replicas replicas;
  private final List<SimulatedAgent> agents = new ArrayList<>();
  private final List<Assignment> assignments = new ArrayList<>();

  private interface Sender {
    /** Prepares a sender's input outside the timing, and returns the work to time. */
    Callable<?> prepare(int sender, int batchSize, int batches) throws SQLException;
  }

  Ingest(Replicas replicas) throws IOException, InterruptedException {
    this.replicas = replicas;
    for (int sender = 0; sender < SENDERS; sender++) {
      SimulatedAgent agent =
          new SimulatedAgent(replicas.services, 0, "sender-" + sender, new LongAdder());
      replicas.services.getFirst().submit(SimulatedAgent.PLAN, "sender " + sender);
      agents.add(agent);
      assignments.add(agent.lease(Duration.ofSeconds(10)).orElseThrow());
      agent.send(assignments.getLast(), agent.nextBatch(List.of(), false));
    }
  }

  /** Both sides send batches of one size from four connections, and commit each. */
  void compare(String name, int pairs, int batchSize, int batches) throws Exception {
    Callable<Double> service = () -> samplesPerSecond(this::throughService, batchSize, batches);
    // The service's JVM needs more than one discarded pair to compile its path.
    for (int warmUp = 0; warmUp < 8; warmUp++) {
      service.call();
    }
    SideBySide.print(
        name, pairs, service, () -> samplesPerSecond(this::throughCopy, batchSize, batches));
  }

  private double samplesPerSecond(Sender sender, int batchSize, int batches) throws Exception {
    List<Callable<Object>> work = new ArrayList<>();
    for (int index = 0; index < SENDERS; index++) {
      agents.get(index).heartbeat(assignments.get(index));
      work.add(sender.prepare(index, batchSize, batches)::call);
    }
    try (ExecutorService threads = Executors.newFixedThreadPool(SENDERS)) {
      long start = System.nanoTime();
      for (Future<Object> done : threads.invokeAll(work)) {
        done.get();
      }
      return SENDERS * (double) batchSize * batches * 1e9 / (double) (System.nanoTime() - start);
    }
  }

  private Callable<?> throughService(int sender, int batchSize, int batches) {
    SimulatedAgent agent = agents.get(sender);
    List<String> bodies =
        Stream.generate(() -> agent.nextBatch(agent.samples(batchSize), false))
            .limit(batches)
            .toList();
    return () -> {
      for (String body : bodies) {
        agent.send(assignments.get(sender), body);
      }
      return batches;
    };
  }

  private Callable<?> throughCopy(int sender, int batchSize, int batches) throws SQLException {
    String query = "SELECT trial_id FROM warehouse.trials WHERE assignment_id = ?::uuid";
    String trial =
        replicas.warehouse.value(query, assignments.get(sender).id().toString()).orElseThrow();
    List<byte[]> bodies =
        Stream.generate(() -> agents.get(sender).samples(batchSize))
            .limit(batches)
            .map(batch -> batch.stream().map(sample -> line(trial, sample)).collect(joining()))
            .map(csv -> csv.getBytes(UTF_8))
            .toList();
    Connection connection = replicas.warehouse.connect();
    return () -> {
      try (connection) {
        CopyManager copy = connection.unwrap(PGConnection.class).getCopyAPI();
        for (byte[] body : bodies) {
          copy.copyIn(COPY, new ByteArrayInputStream(body));
        }
      }
      return batches;
    };
  }

  private static String line(String trial, Sample sample) {
    return "%s,%s,%s,%s,%s,%s,%s,%s,%s,%s\n"
        .formatted(
            trial,
            sample.second(),
            sample.sampledAt(),
            sample.durationMs(),
            sample.transactions(),
            sample.failedTransactions(),
            sample.latencyMeanMs(),
            sample.latencyP50Ms(),
            sample.latencyP99Ms(),
            sample.latencyMaxMs());
  }
}
