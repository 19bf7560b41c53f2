package io.pgtrial.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * Notices when this process did not run: it was stopped, its container was frozen, or its host was
 * paused or suspended. A thread wakes ten times a second, and a pause is a wake-up that is late for
 * longer than the wait for a CPU and garbage collection explain.
 */
final class PauseDetector {
  private static final Duration TICK = Duration.ofMillis(100);

  /** Shorter delays are ignored, since a hypervisor causes them in a busy guest all the time. */
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);

  private final CountDownLatch watching = new CountDownLatch(1);
  private final CountDownLatch stop = new CountDownLatch(1);
  private final FutureTask<Duration> paused = new FutureTask<>(this::watch);

  /**
   * A reading includes the wall clock, which is the only clock that runs on while the host is
   * suspended.
   */
  private record Reading(long nanos, Instant wall, Duration explained) {
    static Reading now() {
      return new Reading(
          System.nanoTime(),
          Instant.now(),
          runQueueWaitOfThread().plusMillis(Overhead.gcMillisSoFar()));
    }

    Duration unexplainedSince(Reading earlier) {
      long passed = Math.max(nanos - earlier.nanos, Duration.between(earlier.wall, wall).toNanos());
      return Duration.ofNanos(passed).minus(explained.minus(earlier.explained));
    }
  }

  private PauseDetector() {}

  static PauseDetector start() throws InterruptedException {
    PauseDetector detector = new PauseDetector();
    Thread.ofPlatform().name("pause-detector").daemon().start(detector.paused);
    detector.watching.await();
    return detector;
  }

  /** Stops watching, and returns the length of all pauses together. */
  Duration stop() throws InterruptedException {
    stop.countDown();
    try {
      return paused.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("watching for pauses failed", e);
    }
  }

  private Duration watch() throws InterruptedException {
    Duration total = Duration.ZERO;
    Reading last = Reading.now();
    watching.countDown();
    for (boolean stopped = false; !stopped; ) {
      stopped = stop.await(TICK.toNanos(), TimeUnit.NANOSECONDS);
      Reading now = Reading.now();
      Duration late = now.unexplainedSince(last).minus(TICK);
      if (late.compareTo(SHORTEST_PAUSE) >= 0) {
        total = total.plus(late);
      }
      last = now;
    }
    return total;
  }

  /** How long the calling platform thread has waited for a CPU; zero if the kernel does not say. */
  private static Duration runQueueWaitOfThread() {
    try {
      return Duration.ofNanos(
          Long.parseLong(
              Files.readString(Path.of("/proc/thread-self/schedstat")).split(" ", -1)[1]));
    } catch (IOException _) {
      return Duration.ZERO;
    }
  }
}
