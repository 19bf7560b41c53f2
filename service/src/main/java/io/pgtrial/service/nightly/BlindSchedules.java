package io.pgtrial.service.nightly;

import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Report;
import io.pgtrial.plan.Against;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Finds the schedules that run but have stopped judging. An inconclusive run tells nobody by
 * default, so a schedule that gave nothing else would be taken for a healthy one.
 */
@Component
record BlindSchedules(JdbcClient jdbc) {
  /** Inconclusive runs in a row are announced each time that there are this many more. */
  private static final int INCONCLUSIVE_RUNS = 7;

  private record Past(String schedule, int completedBefore, int inconclusiveInARow) {}

  /** Says how a run shows that its schedule is blind, if it does. */
  Optional<String> shownBy(Report report) {
    return jdbc.sql(
            """
            WITH so_far AS (
                SELECT f.schedule, f.due_at, r.run_id, r.end_status, r.outcome
                FROM control.firings this
                JOIN control.firings f ON f.schedule = this.schedule AND f.due_at <= this.due_at
                JOIN control.runs r ON r.run_id = f.run_id
                WHERE this.run_id = :run)
            SELECT schedule,
                   count(*) FILTER (WHERE end_status = 'completed' AND run_id <> :run) AS completed_before,
                   count(*) FILTER (WHERE outcome = 'inconclusive' AND due_at > (
                       SELECT coalesce(max(due_at), '-infinity') FROM so_far WHERE outcome IN ('passed', 'failed'))) AS inconclusive_in_a_row
            FROM so_far GROUP BY schedule
            """)
        .param("run", report.run().id())
        .query(Past.class)
        .optional()
        .flatMap(past -> describe(past, report));
  }

  private static Optional<String> describe(Past past, Report report) {
    if (past.completedBefore() >= Against.FEWEST_POINTS
        && report.findings().gates().stream().anyMatch(GateResult::lacksReference)) {
      return Optional.of(
          "The schedule %s would miss a regression: after %s runs, a gate has too few comparable points in its history. Check whether its host, workload, settings or labels have changed."
              .formatted(past.schedule(), past.completedBefore()));
    }
    if (report.run().outcome() == Outcome.INCONCLUSIVE
        && past.inconclusiveInARow() % INCONCLUSIVE_RUNS == 0) {
      return Optional.of(
          "The schedule %s could be missing a regression: its last %s runs were inconclusive."
              .formatted(past.schedule(), past.inconclusiveInARow()));
    }
    return Optional.empty();
  }
}
