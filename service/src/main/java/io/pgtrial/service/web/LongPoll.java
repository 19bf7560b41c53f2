package io.pgtrial.service.web;

import io.pgtrial.api.document.Durations;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Serves {@code ?wait=} by asking the warehouse again, which works across replicas too. */
public final class LongPoll {
  private static final Duration INTERVAL = Duration.ofMillis(250);
  private static final Duration LONGEST = Duration.ofMinutes(10);

  private final long deadline;

  private LongPoll(Duration wait) {
    this.deadline = System.nanoTime() + Math.min(wait.toNanos(), LONGEST.toNanos());
  }

  public static LongPoll of(String wait) {
    return new LongPoll(
        Durations.parse(wait)
            .orElseThrow(
                () ->
                    Refusal.badRequest(
                        "wait must be a duration such as 30s, found \"" + wait + "\"")));
  }

  /** The first value that is final, or the last one seen when the wait is over. */
  public <T> T until(Supplier<T> look, Predicate<T> isFinal) throws InterruptedException {
    while (true) {
      T value = look.get();
      long nanosLeft = deadline - System.nanoTime();
      if (isFinal.test(value) || nanosLeft <= 0) {
        return value;
      }
      Thread.sleep(Duration.ofNanos(Math.min(nanosLeft, INTERVAL.toNanos())));
    }
  }
}
