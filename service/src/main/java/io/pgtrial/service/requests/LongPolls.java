package io.pgtrial.service.requests;

import io.pgtrial.document.Durations;
import io.pgtrial.service.problems.Refusal;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Serves {@code ?wait=} by polling the warehouse, which works across replicas too. */
@Component
public class LongPolls {
  private static final Duration INTERVAL = Duration.ofMillis(250);
  private static final Duration LONGEST = Duration.ofMinutes(10);

  private final CountDownLatch stopping = new CountDownLatch(1);

  /** Ends every wait at once, since a graceful shutdown waits for the requests in progress. */
  @EventListener(ContextClosedEvent.class)
  void serviceIsStopping() {
    stopping.countDown();
  }

  public static Duration parse(String wait) {
    return Durations.parse(wait)
        .orElseThrow(
            () ->
                Refusal.badRequest("wait must be a duration such as 30s, found \"" + wait + "\""));
  }

  /** The first value that is final, or the last one seen when the wait is over. */
  public <T> T until(Duration wait, Supplier<T> look, Predicate<T> isFinal)
      throws InterruptedException {
    long deadline = System.nanoTime() + Math.min(wait.toNanos(), LONGEST.toNanos());
    while (true) {
      T value = look.get();
      long nanosLeft = deadline - System.nanoTime();
      if (isFinal.test(value)
          || nanosLeft <= 0
          || !pause(Duration.ofNanos(Math.min(nanosLeft, INTERVAL.toNanos())))) {
        return value;
      }
    }
  }

  /** Pauses, but returns false at once if the service is stopping. */
  public boolean pause(Duration duration) throws InterruptedException {
    return !stopping.await(duration.toNanos(), TimeUnit.NANOSECONDS);
  }
}
