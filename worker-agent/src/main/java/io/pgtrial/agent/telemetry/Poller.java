package io.pgtrial.agent.telemetry;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Calls the sources while the driver measures: often at first, so that a short query is seen at
 * all, and five times a second later on. However many backends there are, it rests 50 times as long
 * as a poll takes.
 */
final class Poller implements AutoCloseable {
  private static final long LONGEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final int REST_FOR_EACH_POLL = 50;
  private static final int POLLS_FOR_THE_TIME_SO_FAR = 10;
  private static final int WARM_UP_POLLS = 4;

  private final List<TelemetrySource> sources;
  private final Probe probe;
  private CountDownLatch stop = new CountDownLatch(1);
  private CompletableFuture<Optional<SQLException>> failure = new CompletableFuture<>();

  /**
   * The poller's clock, which stands still between slices, and its readings at the last poll and
   * the next.
   */
  private long measuredNanos;

  private long lastPoll;
  private long nextPoll;

  /**
   * The shortest time that a poll has taken. A slower poll mostly shows a busy host, which must not
   * get fewer polls for that.
   */
  private long pollNanos = Long.MAX_VALUE;

  /** Creates a poller, and warms the sources up. */
  Poller(List<TelemetrySource> sources, Probe probe) throws SQLException {
    this.sources = sources;
    this.probe = probe;
    for (int warmUp = 0; warmUp < WARM_UP_POLLS; warmUp++) {
      poll(Duration.ZERO);
    }
    nextPoll = rest(0);
  }

  /**
   * Starts polling. The poller has sole use of the probe until it is closed, and may then be
   * started again.
   */
  Poller start() {
    stop = new CountDownLatch(1);
    failure = new CompletableFuture<>();
    Thread.ofPlatform().name("poller").daemon().start(this::run);
    return this;
  }

  @Override
  public void close() throws SQLException {
    stop.countDown();
    Optional<SQLException> cause = failure.join();
    if (cause.isPresent()) {
      throw cause.get();
    }
  }

  private void run() {
    try {
      long origin = System.nanoTime() - measuredNanos;
      while (!stop.await(origin + nextPoll - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        long now = System.nanoTime() - origin;
        poll(Duration.ofNanos(now - lastPoll));
        lastPoll = now;
        nextPoll = System.nanoTime() - origin + rest(now);
      }
      measuredNanos = System.nanoTime() - origin;
      failure.complete(Optional.empty());
    } catch (SQLException e) {
      failure.complete(Optional.of(e));
    } catch (InterruptedException | RuntimeException | Error e) {
      failure.completeExceptionally(e);
    }
  }

  /**
   * Returns the pause before the next poll, with jitter so that polls cannot fall in step with a
   * periodic workload.
   */
  private long rest(long elapsedNanos) {
    long mean =
        Math.max(
            REST_FOR_EACH_POLL * pollNanos,
            Math.min(LONGEST_REST_NANOS, elapsedNanos / POLLS_FOR_THE_TIME_SO_FAR));
    return mean / 2 + ThreadLocalRandom.current().nextLong(mean + 1);
  }

  private void poll(Duration interval) throws SQLException {
    long start = System.nanoTime();
    for (TelemetrySource source : sources) {
      source.during(probe, interval);
    }
    pollNanos = Math.min(pollNanos, System.nanoTime() - start);
  }
}
