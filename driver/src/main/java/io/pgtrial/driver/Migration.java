package io.pgtrial.driver;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.Blocking;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.During;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Runs the SQL of {@code during} beside a phase's load, and finds out what it does to the clients.
 */
final class Migration implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(20);
  private static final int QUOTED_LENGTH = 300;

  /**
   * Finds the strongest table lock that the migration holds or awaits and that blocks a session, or
   * else its row locks.
   */
  private static final String BLOCKING =
      """
      SELECT coalesce((SELECT mode || ' on ' || relation::regclass FROM pg_catalog.pg_locks own
                       WHERE own.pid = %1$s AND own.relation = waiting.relation AND waiting.locktype = 'relation'
                       ORDER BY pg_catalog.array_position('{AccessExclusiveLock,ExclusiveLock,ShareRowExclusiveLock,ShareLock}', mode) LIMIT 1), 'row locks')
      FROM pg_catalog.pg_locks waiting WHERE NOT granted AND %1$s = ANY (pg_catalog.pg_blocking_pids(pid)) LIMIT 1
      """;

  private enum Stage {
    BEFORE(Metric.TPS_BEFORE, Metric.LATENCY_BEFORE_MS),
    DURING(Metric.TPS_DURING, Metric.LATENCY_DURING_MS),
    AFTER(Metric.TPS_AFTER, Metric.LATENCY_AFTER_MS);

    final Metric tps;
    final Metric latency;

    Stage(Metric tps, Metric latency) {
      this.tps = tps;
      this.latency = latency;
    }
  }

  /**
   * A transaction counts towards the throughput of the stage in which it ended. Its latency counts
   * as during the migration if the two overlapped at all.
   */
  private record Counts(LongAdder ended, LongAdder met, LongAdder nanos) {}

  private final During during;
  private final Wire wire;
  private final Wire watcher;
  private final String blockingQuery;
  private final Map<Stage, Counts> stages =
      Stream.of(Stage.values())
          .collect(
              toMap(
                  stage -> stage,
                  _ -> new Counts(new LongAdder(), new LongAdder(), new LongAdder())));
  private final Map<String, String> statementsByLock = new ConcurrentHashMap<>();
  private final Map<String, Integer> pollsByLock = new ConcurrentHashMap<>();
  private volatile long beginNanos = Long.MAX_VALUE;
  private volatile long endNanos = Long.MAX_VALUE;
  private volatile String running = "";

  Migration(During during, Endpoint endpoint) throws SQLException {
    this.during = during;
    this.wire = Wire.open(endpoint, Protocol.SIMPLE);
    try {
      this.blockingQuery =
          BLOCKING.formatted(wire.column("SELECT pg_catalog.pg_backend_pid()").getFirst());
      this.watcher = Wire.open(endpoint, Protocol.SIMPLE);
    } catch (SQLException e) {
      wire.abort();
      throw e;
    }
  }

  /**
   * Waits until the migration is due, and runs it to its end. A statement that fails gives a {@link
   * LoadFailure}.
   */
  void run(Phase phase) throws InterruptedException {
    beginNanos = phase.sleepUntil(during.at().toNanos());
    Thread watching = Thread.ofPlatform().name("lock-watcher").daemon().start(this::watch);
    String origin = "";
    try {
      for (int index = 0; index < during.statements().size(); index++) {
        running = during.statements().get(index);
        origin = during.origins().get(index);
        wire.execute(running);
      }
      if (wire.inTransaction()) {
        throw new LoadFailure("the SQL of during ends inside a transaction; add COMMIT");
      }
    } catch (SQLException e) {
      throw new LoadFailure("during, at " + origin, e);
    } finally {
      endNanos = phase.now();
      watching.interrupt();
    }
  }

  /** Records a transaction that has ended. Any client's thread may call this. */
  void record(long scheduled, long end) {
    countsOf(end < beginNanos ? Stage.BEFORE : end <= endNanos ? Stage.DURING : Stage.AFTER)
        .ended()
        .increment();
    Counts met =
        countsOf(
            end < beginNanos ? Stage.BEFORE : scheduled <= endNanos ? Stage.DURING : Stage.AFTER);
    met.met().increment();
    met.nanos().add(end - scheduled);
  }

  /** A stage in which no transaction began has no figures. */
  Metrics metrics(long elapsedNanos) {
    Metrics metrics =
        Metrics.NONE
            .with(Metric.DURING_START_MS, Latencies.millis((double) beginNanos))
            .with(Metric.DURING_MS, Latencies.millis((double) (endNanos - beginNanos)));

    for (Stage stage : Stage.values()) {
      Counts counts = countsOf(stage);
      long length =
          switch (stage) {
            case BEFORE -> beginNanos;
            case DURING -> endNanos - beginNanos;
            case AFTER -> elapsedNanos - endNanos;
          };
      if (counts.met().sum() > 0 && length > 0) {
        metrics =
            metrics
                .with(
                    stage.tps,
                    1000 * (double) counts.ended().sum() / Latencies.millis((double) length))
                .with(
                    stage.latency,
                    Latencies.millis((double) counts.nanos().sum() / (double) counts.met().sum()));
      }
    }
    return metrics;
  }

  Optional<Blocking> blocking() {
    return pollsByLock.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(
            most ->
                new Blocking(
                    most.getKey(),
                    Texts.cut(
                        requireNonNull(statementsByLock.get(most.getKey()))
                            .strip()
                            .replaceAll("\\s+", " "),
                        QUOTED_LENGTH)));
  }

  /** Wakes a thread that waits for either connection. */
  @Override
  public void close() {
    wire.abort();
    watcher.abort();
  }

  private Counts countsOf(Stage stage) {
    return requireNonNull(stages.get(stage));
  }

  private void watch() {
    try {
      while (true) {
        Thread.sleep(POLL);
        String statement = running;
        for (String lock : watcher.column(blockingQuery)) {
          statementsByLock.putIfAbsent(lock, statement);
          pollsByLock.merge(lock, 1, Integer::sum);
        }
      }
    } catch (InterruptedException | SQLException _) {
      // The migration has ended, or the trial has. The stall is measured either way.
    }
  }
}
