package io.pgtrial.service.runs;

import io.pgtrial.api.Words;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.service.fleet.Assignments;
import io.pgtrial.service.overload.ConcurrencyLimit;
import io.pgtrial.service.results.TrialWriter;
import io.pgtrial.service.warehouse.Bulkhead;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.DataClassRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Ends the runs whose assignments have all ended. It works from what the warehouse holds and not
 * from the request that brought the last batch, so a crash in between loses nothing and any replica
 * can do it. Settlements run on threads of their own, and large ones apart from small ones.
 */
@Service
class RunCloser implements DisposableBean {
  private static final Logger log = LoggerFactory.getLogger(RunCloser.class);

  /** A settlement is tried this many times, with pauses of 2, 4, 8 and 16 seconds. */
  private static final int MAX_TRIES = 5;

  /** A run of this many trials settles in about a second. */
  private static final int MOST_TRIALS_OF_A_SMALL_RUN = 2000;

  private static final Duration CANCEL_WAIT = Duration.ofSeconds(5);
  private static final String DUE =
      "ended_at IS NULL AND (next_settlement_at > clock_timestamp()) IS NOT TRUE AND NOT "
          + RunStopper.HAS_OPEN_ASSIGNMENTS;

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final Assignments assignments;
  private final Settlement settlement;
  private final RunStopper stopper;
  private final TrialWriter trials;
  private final ApplicationEventPublisher events;
  private final ThreadFactory threads =
      Thread.ofPlatform().name("settlement-", 1).daemon().factory();
  private final ExecutorService smallRuns = Executors.newFixedThreadPool(2, threads);
  private final ExecutorService largeRuns = Executors.newSingleThreadExecutor(threads);
  private final Map<UUID, Future<?>> inHand = new ConcurrentHashMap<>();

  private record Due(UUID runId, int trials) {}

  RunCloser(
      JdbcClient jdbc,
      TransactionTemplate transaction,
      Assignments assignments,
      Settlement settlement,
      RunStopper stopper,
      TrialWriter trials,
      ApplicationEventPublisher events) {
    this.events = events;
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.assignments = assignments;
    this.settlement = settlement;
    this.stopper = stopper;
    this.trials = trials;
  }

  /**
   * Cancels a run. A queued run has usually ended when this returns, and a running one ends once
   * its agent has stopped.
   */
  void cancel(UUID run) throws InterruptedException {
    stopper.stop(run, StopCause.CANCELLED);
    sweep();
    try {
      inHand
          .getOrDefault(run, CompletableFuture.completedFuture(run))
          .get(CANCEL_WAIT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // The run is stopping, and its settlement goes on or is tried again.
    }
  }

  @Scheduled(fixedDelayString = "500ms")
  void sweep() {
    inHand.values().removeIf(Future::isDone);
    List<Due> due =
        Bulkhead.LEASES.call(
            () ->
                jdbc.sql(
                        "SELECT run_id, (SELECT count(*) FROM warehouse.trials WHERE run_id = r.run_id) AS trials FROM control.runs r WHERE run_id <> ALL (?) AND "
                            + DUE)
                    .param(inHand.keySet().toArray(UUID[]::new))
                    .query(DataClassRowMapper.newInstance(Due.class))
                    .list());
    due.forEach(run -> inHand.computeIfAbsent(run.runId(), _ -> start(run)));
  }

  @Override
  public void destroy() {
    smallRuns.shutdownNow();
    largeRuns.shutdownNow();
  }

  /**
   * Starts a settlement. A large one needs a permit for reports, since its trials fill the heap as
   * a report's do.
   */
  private Future<?> start(Due run) {
    boolean large = run.trials() > MOST_TRIALS_OF_A_SMALL_RUN;
    return (large ? largeRuns : smallRuns)
        .submit(
            () -> {
              try (var _ = ConcurrencyLimit.REPORTS.acquire(large ? run.trials() : 0)) {
                Bulkhead.SETTLEMENTS.run(
                    () -> countTry(run.runId()).ifPresent(tries -> settle(run.runId(), tries)));
              } catch (RuntimeException | Error e) {
                log.error("cannot end run {} yet", run.runId(), e);
              }
            });
  }

  /**
   * Counts a try before making it, in case it takes the service down. The result is empty if
   * another replica has the run.
   */
  private Optional<Integer> countTry(UUID run) {
    return jdbc.sql(
            """
            UPDATE control.runs
            SET settlement_tries = settlement_tries + 1,
                next_settlement_at = clock_timestamp() + make_interval(secs => 2 ^ least(settlement_tries + 1, ?))
            WHERE run_id = (SELECT run_id FROM control.runs r WHERE run_id = ? AND %s FOR NO KEY UPDATE SKIP LOCKED)
            RETURNING settlement_tries
            """
                .formatted(DUE))
        .params(MAX_TRIES, run)
        .query(Integer.class)
        .optional();
  }

  private void settle(UUID run, int tries) {
    if (tries > MAX_TRIES) {
      giveUp(run, "it stopped each time that it tried, perhaps for lack of memory");
      return;
    }
    try {
      close(run, cause -> settlement.conclude(run, assignments.endings(run), cause));
    } catch (RuntimeException e) {
      log.error("try {} of {} to settle run {} failed", tries, MAX_TRIES, run, e);
      if (tries == MAX_TRIES) {
        giveUp(run, NestedExceptionUtils.getMostSpecificCause(e).toString());
      }
    }
  }

  private void giveUp(UUID run, String cause) {
    close(
        run,
        _ -> {
          trials.abandonRunning(run);
          String reason =
              "the service could not work out the results, although the trials are kept: " + cause;
          return new Conclusion(RunStatus.FAILED, Outcome.ERROR, Texts.reason(reason));
        });
  }

  private void close(UUID run, Function<@Nullable StopCause, Conclusion> conclude) {
    transaction.executeWithoutResult(
        _ ->
            jdbc.sql(
                    "SELECT stop_cause FROM control.runs WHERE run_id = ? AND ended_at IS NULL FOR NO KEY UPDATE")
                .param(run)
                .query((row, _) -> Words.parse(StopCause.class, row.getString(1)))
                .optional()
                .ifPresent(cause -> store(run, conclude.apply(cause.orElse(null)))));
  }

  private void store(UUID run, Conclusion conclusion) {
    boolean notifies =
        jdbc.sql(
                "UPDATE control.runs SET ended_at = clock_timestamp(), end_status = ?, outcome = ?, reason = ? WHERE run_id = ? RETURNING notifies")
            .params(conclusion.status().toString(), conclusion.outcome().toString())
            .params(Arrays.asList(conclusion.reason(), run))
            .query(Boolean.class)
            .single();
    if (notifies) {
      events.publishEvent(new RunEnded(run));
    }
    log.info("run {} ended: {}, {}", run, conclusion.status(), conclusion.outcome());
  }
}
