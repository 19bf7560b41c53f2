package io.pgtrial.driver.jdbc;

import io.pgtrial.document.Durations;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Times each message of one connection, and acts when one outlasts the limit. The server's {@code
 * statement_timeout} is not enough, since SQL can catch its error or turn it off.
 *
 * <p>A message costs no lock and wakes no thread. One thread calls {@link #start} and {@link
 * #stop}; any thread may close the timer.
 */
final class StatementTimer implements AutoCloseable {
  /** How a message ended. */
  enum Outcome {
    IN_TIME,
    LATE,
    CUT_OFF
  }

  /** The server gets this long to cancel the statement itself, which keeps the session. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private static final long IDLE = -1;
  private static final long EXPIRED = -2;
  private static final ScheduledExecutorService CHECKS =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("statement-timer").daemon().factory());

  private final Duration limit;
  private final long origin = System.nanoTime();

  /** When the message in flight was sent, in nanoseconds since the origin. */
  private final AtomicLong sent = new AtomicLong(IDLE);

  /** Closing drops the action, so that a pending check does not keep the connection in memory. */
  private volatile @Nullable Runnable cutOff;

  /** The action runs on another thread, and must wake the one that waits for the server. */
  StatementTimer(Duration limit, Runnable cutOff) {
    this.limit = limit;
    this.cutOff = cutOff;
    check();
  }

  void start() {
    sent.set(now());
  }

  Outcome stop() {
    long since = sent.getAndSet(IDLE);
    if (since == EXPIRED) {
      return Outcome.CUT_OFF;
    }
    return now() - since > limit.toNanos() ? Outcome.LATE : Outcome.IN_TIME;
  }

  /** The error of a message that was not in time. It has the SQLSTATE of the server's own. */
  SQLException timedOut() {
    return new SQLException(
        "it ran past the statement_timeout of " + Durations.format(limit), "57014");
  }

  @Override
  public void close() {
    cutOff = null;
  }

  private long now() {
    return System.nanoTime() - origin;
  }

  /** Cuts off a message that is overdue, and checks again when one could first be overdue. */
  private void check() {
    Runnable action = cutOff;
    if (action == null) {
      return;
    }
    long since = sent.get();
    long left = limit.plus(GRACE).toNanos() - (since < 0 ? 0 : now() - since);
    if (left <= 0 && sent.compareAndSet(since, EXPIRED)) {
      action.run();
    }
    var _ = CHECKS.schedule(this::check, left, TimeUnit.NANOSECONDS);
  }
}
