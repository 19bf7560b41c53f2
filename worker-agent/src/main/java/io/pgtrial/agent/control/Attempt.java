package io.pgtrial.agent.control;

import io.pgtrial.agent.trial.AssignmentRunner;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Look;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds one lease: works on the assignment while renewing the lease and sending the results. */
final class Attempt {
  private static final Logger log = LoggerFactory.getLogger(Attempt.class);

  private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration BATCH_INTERVAL = Duration.ofSeconds(2);
  private static final Duration LONGEST_QUIET = Duration.ofSeconds(1);

  private final Assignment assignment;
  private final ServiceClient service;
  private final Spool spool;
  private final QuietPeriods quiet;
  private final Outbox outbox;
  private final Duration lease;
  private final CompletableFuture<Ending> ending = new CompletableFuture<>();

  /** The thread is virtual, so that an interrupt also ends a read from a socket. */
  private final Thread worker;

  private final AtomicBoolean stopping = new AtomicBoolean();

  /** When the last answered heartbeat was sent. The lease is counted from this time. */
  private long renewedNanos = System.nanoTime();

  private Instant notBefore = Instant.MIN;
  private @Nullable String lastSendFailure;

  Attempt(Assignment assignment, ServiceClient service, Spool spool, AssignmentRunner runner) {
    this.assignment = assignment;
    this.service = service;
    this.spool = spool;
    this.lease = Duration.ofSeconds(assignment.leaseSeconds());
    this.quiet = new QuietPeriods(Collections.min(List.of(LONGEST_QUIET, lease.dividedBy(20))));
    this.outbox = new Outbox(assignment, spool, quiet);
    this.worker =
        Thread.ofVirtual()
            .name("assignment")
            .uncaughtExceptionHandler(
                (_, error) -> ending.complete(Ending.failed("the agent failed: " + error)))
            .unstarted(() -> ending.complete(runner.run(assignment, outbox, this::lookAfter)));
  }

  /**
   * Returns when the work has ended and its last batch is in the spool. An interrupt stops the
   * work.
   */
  Ending run() {
    boolean interrupted = false;
    Ending result;
    try (Periodic background = new Periodic()) {
      worker.start();
      background.every(HEARTBEAT_INTERVAL, "heartbeat", quiet.outside(this::renew));
      background.every(BATCH_INTERVAL, "spooling", quiet.outside(() -> outbox.flush(null)));
      background.every(HEARTBEAT_INTERVAL, "sending", quiet.outside(this::send));
      try {
        worker.join();
      } catch (InterruptedException _) {
        interrupted = true;
        stop("the agent is shutting down");
      }
      result = ending.join();
    }
    outbox.flush(result);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return result;
  }

  private Look lookAfter(int round) throws IOException, InterruptedException {
    outbox.flush(null);
    return Registration.PATIENCE.untilAnswered(
        () -> spool.send(service) ? service.look(assignment, round) : Look.OPEN);
  }

  private void renew() {
    long sent = System.nanoTime();
    Duration patience = lease.dividedBy(4);
    try {
      if (service.heartbeat(assignment, outbox.heartbeat(), patience).stop()) {
        stop("it was cancelled or timed out");
      }
      renewedNanos = sent;
    } catch (RuntimeException e) {
      boolean refused = e instanceof ServiceException failure && !failure.isTransient();
      // Stop if the lease could run out before the next heartbeat's answer is in.
      if (refused || System.nanoTime() - renewedNanos > lease.minus(patience).toNanos()) {
        stop("the lease cannot be renewed: " + e.getMessage());
      }
    }
  }

  /**
   * Sends the spooled batches. If an overloaded service asks for a pause, they wait in the spool
   * meanwhile.
   */
  private void send() {
    try {
      if (Instant.now().isAfter(notBefore) && !spool.send(service)) {
        stop("the service refuses its results");
      }
    } catch (ServiceException e) {
      notBefore = Instant.now().plus(e.retryAfter());
      if (!Objects.equals(e.getMessage(), lastSendFailure)) {
        log.warn("results stay in the spool for now: {}", e.getMessage());
      }
      lastSendFailure = e.getMessage();
    } catch (IOException e) {
      log.warn("cannot read the spool: {}", e.toString());
    }
  }

  /** Interrupts once: a second interrupt would cut the clean-up short. */
  private void stop(String why) {
    if (!ending.isDone() && stopping.compareAndSet(false, true)) {
      log.info("stopping run {}: {}", assignment.runId(), why);
      worker.interrupt();
    }
  }
}
