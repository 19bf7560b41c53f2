package io.pgtrial.driver;

import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.agent.Sample;
import io.pgtrial.api.plan.Job;
import io.pgtrial.api.plan.StopCondition;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.driver.jdbc.Endpoint;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Measures one job. Call {@link #connect}, perhaps {@link #warmUp}, {@link #measure} and {@link
 * #disconnect}; to measure again after a restart of the server, repeat them, and the results add
 * up.
 */
public final class Engine {

  private static final String TOO_MANY_CONNECTIONS = "53300";

  /** A rate counts as reached if no more than this share of its arrivals went unserved. */
  private static final double MAX_UNSERVED_SHARE = 0.01;

  private final Job job;
  private final long seed;
  private final List<ParsedScript> scripts;
  private final Tally tally;
  private final List<Long> elapsedNanos = new ArrayList<>();

  private List<Client> clients = List.of();
  private Overhead overhead = Overhead.NONE;
  private Duration paused = Duration.ZERO;
  private double backlog;
  private long rowsReturned;

  public Engine(Job job, long seed) {
    this.job = job;
    this.seed = seed;
    this.scripts =
        switch (job) {
          case Job.Scripted scripted -> scripted.scripts().stream().map(ParsedScript::of).toList();
          case Job.Load _ -> List.of(new ParsedScript("load", 1, List.of(), List.of()));
        };
    this.tally = new Tally(job, scripts);
  }

  /**
   * A platform thread costs a context switch for each reply. Virtual threads share those, which
   * pays only when many replies arrive together; and their timers are too loose for an open loop.
   */
  public static int mostPlatformThreads() {
    return 8 * Runtime.getRuntime().availableProcessors();
  }

  public void connect(Endpoint endpoint) {
    try {
      clients = Clients.connect(job, scripts, seed, endpoint);
    } catch (SQLException e) {
      String advice =
          TOO_MANY_CONNECTIONS.equals(e.getSQLState())
              ? " (raise max_connections to clients + 5)"
              : "";
      throw new LoadFailure("connecting " + job.clients() + " clients" + advice, e);
    }
    flushStatistics();
  }

  /** Executes unmeasured. Every client has finished its last transaction when this returns. */
  public void warmUp(StopCondition stop) throws InterruptedException {
    new Phase(stop, stop.timed() ? arrivals(seed + 1) : null, new Tally(job, scripts))
        .run(clients, _ -> {});
    flushStatistics();
  }

  /** Runs the job so many times, and returns all that has been measured so far. */
  public Measurement measure(int executions, Consumer<Sample> samples) throws InterruptedException {
    long rowsBefore = rowsReturnedSoFar();
    Overhead before = Overhead.soFar();
    PauseDetector pauses = PauseDetector.start();
    try {
      for (int execution = 0; execution < executions; execution++) {
        Phase phase = new Phase(job.stop(), arrivals(~seed), tally);
        elapsedNanos.add(phase.run(clients, samples));
        backlog += phase.backlog();
      }
    } finally {
      paused = paused.plus(pauses.stop());
    }
    overhead = overhead.plusSince(before);
    rowsReturned += rowsReturnedSoFar() - rowsBefore;
    Long rows =
        job.stop().timed() || job instanceof Job.Load ? null : clients.getFirst().wire().rows();
    flushStatistics();

    Metrics metrics = metrics();
    return new Measurement(
        metrics,
        Latencies.encode(tally.latencies()),
        tally.figures(),
        rows,
        paused,
        flags(metrics));
  }

  public Optional<String> explain() {
    return job instanceof Job.Scripted scripted
        ? new QueryPlans(scripted.protocol(), scripts, clients).text()
        : Optional.empty();
  }

  public void disconnect() {
    for (Client client : clients) {
      try {
        client.wire().close();
      } catch (SQLException _) {
        client.wire().abort();
      }
    }
    clients = List.of();
  }

  private long rowsReturnedSoFar() {
    return clients.stream().mapToLong(client -> client.wire().rowsReturned()).sum();
  }

  private Metrics metrics() {
    Metrics recorded = tally.metrics();
    double elapsedMillis = Tally.medianMillis(elapsedNanos);
    Metrics metrics = Metrics.NONE.with(Metric.ELAPSED_MS, elapsedMillis);
    if (job.stop().timed()) {
      metrics =
          metrics.with(
              Metric.TPS, (double) recorded.count(Metric.TRANSACTIONS) * 1000 / elapsedMillis);
    }
    return metrics
        .with(recorded)
        .with(Metric.ROWS_RETURNED, rowsReturned)
        .with(Metric.DRIVER_CPU_MS, Latencies.millis((double) overhead.cpuNanos()))
        .with(Metric.DRIVER_GC_MS, overhead.gcMillis());
  }

  private List<String> flags(Metrics metrics) {
    List<String> flags = new ArrayList<>();
    double served =
        (double) (metrics.count(Metric.TRANSACTIONS) + metrics.count(Metric.FAILED_TRANSACTIONS));
    double unserved = backlog + (double) metrics.count(Metric.SKIPPED_TRANSACTIONS);
    if (unserved > Math.max(job.clients(), MAX_UNSERVED_SHARE * (served + unserved))) {
      flags.add(Evidence.RATE_NOT_REACHED);
    }
    if (overhead.saturates(elapsedNanos.stream().mapToLong(Long::longValue).sum(), job.clients())) {
      flags.add(Evidence.DRIVER_SATURATED);
    }
    if (tally.extraRoundTrips()) {
      flags.add(Evidence.EXTRA_ROUND_TRIPS);
    }
    return flags;
  }

  private @Nullable Arrivals arrivals(long arrivalSeed) {
    Double rate = job.rate();
    return rate == null ? null : new Arrivals(rate, arrivalSeed);
  }

  /** So that the server's counters hold all that happened before this moment, and no more. */
  private void flushStatistics() {
    try {
      for (Client client : clients) {
        client.wire().flushStatistics();
      }
    } catch (SQLException e) {
      throw new LoadFailure("publishing a client's statistics", e);
    }
  }
}
