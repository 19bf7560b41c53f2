package io.pgtrial.benchmarks;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Batch;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Enrolment;
import io.pgtrial.api.agent.Heartbeat;
import io.pgtrial.api.agent.Host;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.client.Patience;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import io.pgtrial.api.internal.ProductVersion;
import io.pgtrial.api.run.Cache;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.ScenarioName;
import io.pgtrial.api.run.TrialStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Speaks the agent's protocol with made-up results. It turns to the next replica when one fails.
 */
final class SimulatedAgent {
  static final String PLAN =
      "{name: simulated, rounds: 1, variants: [{postgres: 18}], workloads: [{type: tpcb}]}";

  private static final Patience PATIENCE = new Patience(Duration.ofMinutes(2), _ -> {});

  private final UUID id;
  private final List<ServiceClient> replicas;
  private final LongAdder turnedAway;
  private int replica;
  private int batches;
  private int seconds;

  SimulatedAgent(List<ServiceClient> services, int number, String host, LongAdder turnedAway)
      throws IOException, InterruptedException {
    Host description =
        new Host(
            host,
            Map.of(),
            new Host.Hardware("", "", "", 1, 0, "", ""),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            null,
            ProductVersion.CURRENT);
    Enrolment enrolment =
        PATIENCE.untilAnswered(() -> services.get(number % services.size()).enrol(description));
    this.id = enrolment.id();
    this.replicas = services.stream().map(service -> service.withToken(enrolment.token())).toList();
    this.replica = number % services.size();
    this.turnedAway = turnedAway;
  }

  Optional<Assignment> lease(Duration wait) throws IOException, InterruptedException {
    batches = 0;
    seconds = 0;
    return call(service -> service.lease(id, wait));
  }

  void heartbeat(Assignment assignment) throws IOException, InterruptedException {
    call(
        service ->
            service.heartbeat(assignment, new Heartbeat("measuring", 1L), Duration.ofSeconds(10)));
  }

  /** Makes up the next samples of the agent's one trial. */
  List<Sample> samples(int count) {
    RandomGenerator random = ThreadLocalRandom.current();
    return Stream.generate(
            () ->
                new Sample(
                    1,
                    ++seconds,
                    Instant.now(),
                    999 + random.nextDouble(2),
                    random.nextInt(10_000),
                    0,
                    random.nextDouble(),
                    random.nextDouble(),
                    random.nextDouble(9),
                    random.nextDouble(99)))
        .limit(count)
        .toList();
  }

  /** The trial starts with the first batch, and ends with the last. */
  String nextBatch(List<Sample> samples, boolean last) {
    TrialUpdate started =
        new TrialUpdate(
            1,
            "tpcb",
            ScenarioName.UNSWEPT,
            "pg18",
            1,
            1,
            null,
            false,
            Cache.WARM,
            Instant.now(),
            null,
            null);
    TrialEnd end =
        new TrialEnd(
            TrialStatus.VALID,
            null,
            Metrics.NONE.with(Metric.TPS, 1),
            Evidence.NONE,
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            null);
    List<TrialUpdate> trials =
        last
            ? List.of(started.ended(end, Instant.now()))
            : batches == 0 ? List.of(started) : List.of();
    return Json.write(new Batch(trials, samples, last ? 1 : null, last ? Ending.COMPLETED : null));
  }

  /** Returns once the batch is acknowledged. */
  void send(Assignment assignment, String batch) throws IOException, InterruptedException {
    int number = ++batches;
    call(
        service -> {
          service.storeBatch(assignment.id(), assignment.attempt(), number, batch);
          return number;
        });
  }

  private <T> T call(Function<ServiceClient, T> call) throws IOException, InterruptedException {
    return PATIENCE.untilAnswered(
        () -> {
          try {
            return call.apply(replicas.get(replica));
          } catch (ServiceException e) {
            if (e.retryAfter().isPositive()) {
              turnedAway.increment();
            }
            replica = (replica + 1) % replicas.size();
            throw e;
          }
        });
  }
}
