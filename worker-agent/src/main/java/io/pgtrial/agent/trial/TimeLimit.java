package io.pgtrial.agent.trial;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A limit on the time of several pieces of work together. Each runs on a virtual thread, whose
 * socket reads an interrupt can end.
 */
final class TimeLimit {
  private long nanosLeft;

  TimeLimit(@Nullable Duration limit) {
    this.nanosLeft = limit == null ? Long.MAX_VALUE : limit.toNanos();
  }

  /**
   * Runs the work within the time that is left. However this returns, the work has finished
   * cleaning up by then.
   */
  <T> T run(Callable<T> work) throws ExecutionException, TimeoutException, InterruptedException {
    long start = System.nanoTime();
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<T> result = executor.submit(work);
      try {
        return result.get(nanosLeft, TimeUnit.NANOSECONDS);
      } finally {
        executor.shutdownNow();
        nanosLeft -= System.nanoTime() - start;
      }
    }
  }
}
