package io.pgtrial.service.runs;

import io.pgtrial.api.Words;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.service.fleet.Assignments;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Ends runs. It works from what the warehouse holds and not from the request that brought the last
 * batch, so a crash in between loses nothing and any replica can do it.
 */
@Service
class RunCloser {
  private static final Logger log = LoggerFactory.getLogger(RunCloser.class);

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final Assignments assignments;
  private final Settlement settlement;

  RunCloser(
      JdbcClient jdbc,
      TransactionTemplate transaction,
      Assignments assignments,
      Settlement settlement) {
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.assignments = assignments;
    this.settlement = settlement;
  }

  /** A queued run ends now; a running one once its agent has stopped. */
  void stop(UUID run, StopCause cause) {
    transaction.executeWithoutResult(
        _ -> {
          jdbc.sql(
                  "UPDATE control.runs SET stop_cause = coalesce(stop_cause, ?) WHERE run_id = ? AND ended_at IS NULL")
              .params(cause.toString(), run)
              .update();
          assignments.stop(run);
        });
    closeIfDone(run);
  }

  @Scheduled(fixedDelayString = "500ms")
  void sweep() {
    forEachOpenRun(
        "deadline_at <= clock_timestamp() AND stop_cause IS NULL",
        run -> stop(run, StopCause.TIMEOUT));
    forEachOpenRun(
        "NOT EXISTS (SELECT FROM control.assignments WHERE run_id = r.run_id AND status IN ('queued', 'leased'))",
        this::closeIfDone);
  }

  private void forEachOpenRun(String condition, Consumer<UUID> action) {
    for (UUID run :
        jdbc.sql("SELECT run_id FROM control.runs r WHERE ended_at IS NULL AND " + condition)
            .query((row, _) -> row.getObject(1, UUID.class))
            .list()) {
      try {
        action.accept(run);
      } catch (RuntimeException e) {
        log.error("cannot end run {}; the others go on", run, e);
      }
    }
  }

  private void closeIfDone(UUID run) {
    transaction.executeWithoutResult(
        _ ->
            jdbc.sql(
                    "SELECT stop_cause FROM control.runs WHERE run_id = ? AND ended_at IS NULL FOR NO KEY UPDATE")
                .param(run)
                .query((row, _) -> Words.parse(StopCause.class, row.getString(1)))
                .optional()
                .ifPresent(
                    cause ->
                        assignments
                            .endings(run)
                            .ifPresent(endings -> close(run, endings, cause.orElse(null)))));
  }

  private void close(UUID run, List<Ending> endings, @Nullable StopCause cause) {
    Conclusion conclusion = settlement.conclude(run, endings, cause);
    jdbc.sql(
            "UPDATE control.runs SET ended_at = clock_timestamp(), end_status = ?, outcome = ?, reason = ? WHERE run_id = ?")
        .param(conclusion.status().toString())
        .param(conclusion.outcome().toString())
        .param(conclusion.reason())
        .param(run)
        .update();
    log.info("run {} ended: {}, {}", run, conclusion.status(), conclusion.outcome());
  }
}
