package io.pgtrial.service.fleet;

import io.pgtrial.api.agent.Assignment;
import io.pgtrial.service.requests.LongPolls;
import io.pgtrial.service.warehouse.Bulkhead;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Watches the queue once for all waiting agents, so that an idle fleet costs the warehouse little.
 */
@Component
class QueueWatch {
  /**
   * Waiting agents try again at least this often, since work can become free without the queue
   * changing, as when an agent is resumed.
   */
  private static final Duration LONGEST_REST = Duration.ofSeconds(3);

  private static final String QUEUED =
      "SELECT position || '.' || attempt FROM control.assignments WHERE status = 'queued'";

  private final JdbcClient jdbc;
  private final AtomicLong arrivals = new AtomicLong();
  private final AtomicInteger waiting = new AtomicInteger();
  private Set<String> queued = Set.of();

  QueueWatch(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Scheduled(fixedDelayString = "250ms")
  void look() {
    if (waiting.get() > 0) {
      Set<String> now = Bulkhead.LEASES.call(() -> jdbc.sql(QUEUED).query(String.class).set());
      if (!queued.containsAll(now)) {
        arrivals.incrementAndGet();
      }
      queued = now;
    }
  }

  /** Tries to claim at once, and again whenever there may be something new. */
  Optional<Assignment> await(LongPolls polls, Duration wait, Supplier<Optional<Assignment>> claim)
      throws InterruptedException {
    AtomicLong seen = new AtomicLong(-1);
    AtomicLong triedAt = new AtomicLong();
    waiting.incrementAndGet();
    try {
      return polls.until(
          wait,
          () -> {
            long arrived = arrivals.get();
            if (seen.getAndSet(arrived) == arrived
                && System.nanoTime() - triedAt.get() < LONGEST_REST.toNanos()) {
              return Optional.empty();
            }
            triedAt.set(System.nanoTime());
            return claim.get();
          },
          Optional::isPresent);
    } finally {
      waiting.decrementAndGet();
    }
  }
}
