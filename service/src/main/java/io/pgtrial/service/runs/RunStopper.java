package io.pgtrial.service.runs;

import io.pgtrial.service.fleet.Assignments;
import io.pgtrial.service.warehouse.Bulkhead;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Asks runs to stop, when they are cancelled or reach their timeout. It never waits for a
 * settlement.
 */
@Service
record RunStopper(JdbcClient jdbc, TransactionTemplate transaction, Assignments assignments) {
  private static final Logger log = LoggerFactory.getLogger(RunStopper.class);

  /**
   * A run without open assignments has nothing to stop, and its settlement may hold its row for
   * long.
   */
  static final String HAS_OPEN_ASSIGNMENTS =
      "EXISTS (SELECT FROM control.assignments WHERE run_id = r.run_id AND status IN ('queued', 'leased'))";

  void stop(UUID run, StopCause cause) {
    transaction.executeWithoutResult(
        _ -> {
          if (jdbc.sql(
                      "UPDATE control.runs r SET stop_cause = coalesce(stop_cause, ?) WHERE run_id = ? AND "
                          + HAS_OPEN_ASSIGNMENTS)
                  .params(cause.toString(), run)
                  .update()
              > 0) {
            assignments.stop(run);
          }
        });
  }

  @Scheduled(fixedDelayString = "500ms")
  void stopOverdue() {
    Bulkhead.LEASES.run(
        () ->
            jdbc.sql(
                    "SELECT run_id FROM control.runs r WHERE ended_at IS NULL AND deadline_at <= clock_timestamp() AND stop_cause IS NULL AND "
                        + HAS_OPEN_ASSIGNMENTS)
                .query((row, _) -> row.getObject(1, UUID.class))
                .list()
                .forEach(this::timeOut));
  }

  private void timeOut(UUID run) {
    try {
      stop(run, StopCause.TIMEOUT);
    } catch (RuntimeException e) {
      log.error("cannot time out run {}; the others go on", run, e);
    }
  }
}
