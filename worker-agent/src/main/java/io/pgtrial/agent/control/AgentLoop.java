package io.pgtrial.agent.control;

import io.pgtrial.agent.existing.TargetRollback;
import io.pgtrial.agent.trial.AssignmentRunner;
import io.pgtrial.agent.trial.Resources;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.api.client.ServiceException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pulls assignments, one at a time, until it is shut down. */
public final class AgentLoop {
  private static final Logger log = LoggerFactory.getLogger(AgentLoop.class);
  private static final Duration LONG_POLL = Duration.ofSeconds(10);
  private static final Duration PUT_BACK_INTERVAL = Duration.ofSeconds(10);
  private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(20);

  private final Registration registration;
  private final Spool spool;
  private final Resources resources;
  private final Thread thread = Thread.currentThread();
  private final CountDownLatch ended = new CountDownLatch(1);

  /** Creates a loop that the calling thread must run. */
  public AgentLoop(Registration registration, Spool spool, Resources resources) {
    this.registration = registration;
    this.spool = spool;
    this.resources = resources;
  }

  public void run() throws IOException {
    ServiceClient service = registration.service;
    try {
      log.info("waiting for work");
      for (boolean worked = false; ; ) {
        // Asking for work gives up the last lease, so that lease's results are sent first.
        Registration.PATIENCE.untilAnswered(() -> spool.send(service));
        List<TargetRollback.Unfinished> unfinished =
            TargetRollback.all(resources.journal(), resources.config().targets());
        registration.refresh(unfinished, worked);
        worked = false;
        if (unfinished.stream().anyMatch(TargetRollback.Unfinished::halts)) {
          Thread.sleep(PUT_BACK_INTERVAL);
          continue;
        }
        Optional<Assignment> assignment =
            Registration.PATIENCE.untilAnswered(
                () -> service.lease(registration.agentId, LONG_POLL));
        if (assignment.isPresent()) {
          work(assignment.get());
          worked = true;
        }
      }
    } catch (InterruptedException _) {
      sendLastResults();
    } finally {
      ended.countDown();
    }
  }

  /** Stops the current attempt, and gives it time to stop PostgreSQL and to hand in its results. */
  public void shutDown() {
    thread.interrupt();
    try {
      if (!ended.await(SHUTDOWN_GRACE.toSeconds(), TimeUnit.SECONDS)) {
        log.warn("exiting before the attempt has stopped");
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void work(Assignment assignment) throws InterruptedException {
    UUID run = assignment.runId();
    int round = assignment.firstRound();
    log.info("run {}: attempt {} starts at round {}", run, assignment.attempt(), round);
    Ending ending =
        new Attempt(assignment, registration.service, spool, new AssignmentRunner(resources)).run();
    String reason = ending.reason() == null ? "" : ": " + ending.reason();
    log.info("run {}: {}{}", run, ending.status(), reason);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private void sendLastResults() throws IOException {
    try {
      spool.send(registration.service);
    } catch (ServiceException e) {
      log.info("results stay in the spool until the next start: {}", e.getMessage());
    }
  }
}
