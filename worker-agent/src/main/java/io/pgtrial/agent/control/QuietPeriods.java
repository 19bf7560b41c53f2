package io.pgtrial.agent.control;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the agent's background work out of short measurements. A heartbeat or a batch costs the
 * spool a sync, and a service on the same host some milliseconds of CPU and a commit, which is much
 * beside a slice or a short query. A long measurement holds that work back only at its start.
 */
final class QuietPeriods {
  /** How long a measurement waits for background work that is under way. */
  private static final Duration PATIENCE = Duration.ofMillis(250);

  private final Duration longest;
  private long quietUntilNanos = System.nanoTime();
  private int tasksRunning;

  QuietPeriods(Duration longest) {
    this.longest = longest;
  }

  synchronized void begin() throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (tasksRunning > 0 && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    quietUntilNanos = System.nanoTime() + longest.toNanos();
  }

  synchronized void end() {
    quietUntilNanos = System.nanoTime();
    notifyAll();
  }

  /**
   * Wraps a task so that it waits for the current quiet period to end, but not for any later one.
   */
  Runnable outside(Runnable task) {
    return () -> {
      awaitEnd();
      try {
        task.run();
      } finally {
        finishTask();
      }
    };
  }

  private synchronized void awaitEnd() {
    long period = quietUntilNanos;
    try {
      while (quietUntilNanos == period && period - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, period - System.nanoTime());
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    tasksRunning++;
  }

  private synchronized void finishTask() {
    tasksRunning--;
    notifyAll();
  }
}
