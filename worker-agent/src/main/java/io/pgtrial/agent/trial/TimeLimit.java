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

/** Runs work under a time limit, on a virtual thread, whose socket reads an interrupt can end. */
final class TimeLimit {
  private TimeLimit() {}

  /** However this ends, the work has finished cleaning up by then. */
  static <T> T run(@Nullable Duration limit, Callable<T> work)
      throws ExecutionException, TimeoutException, InterruptedException {
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      Future<T> result = executor.submit(work);
      try {
        return limit == null ? result.get() : result.get(limit.toNanos(), TimeUnit.NANOSECONDS);
      } finally {
        executor.shutdownNow();
      }
    }
  }
}
