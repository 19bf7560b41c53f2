package io.pgtrial.api.client;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;

/**
 * A retry policy: it repeats a call with exponential backoff for as long as the service may come
 * back.
 *
 * @param waiting told of the first failure of each call
 */
public record Patience(Duration limit, Consumer<ServiceException> waiting) {
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  /** Makes a request to the service. It must be idempotent, since it may be repeated. */
  public <T> T untilAnswered(IOSupplier<T> call) throws IOException, InterruptedException {
    long start = System.nanoTime();
    for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      try {
        return call.get();
      } catch (ServiceException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (!e.isTransient() || Duration.ofNanos(System.nanoTime() - start).compareTo(limit) > 0) {
          throw e;
        }
        if (pause == FIRST_PAUSE_MILLIS) {
          waiting.accept(e);
        }
        // Jitter keeps a fleet from coming back all at once.
        Thread.sleep(
            e.retryAfter().plusMillis(ThreadLocalRandom.current().nextLong(pause / 2, pause)));
      }
    }
  }
}
