package io.pgtrial.agent.control;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PeriodicTest {
  @Test
  void taskThatThrowsRunsAgain() {
    AtomicInteger runs = new AtomicInteger();
    try (Periodic periodic = new Periodic()) {
      periodic.every(
          Duration.ofMillis(1),
          "test",
          () -> {
            if (runs.incrementAndGet() == 1) {
              throw new IllegalStateException("the first run fails on purpose");
            }
          });

      await().until(() -> runs.get() > 1);
    }
  }
}
