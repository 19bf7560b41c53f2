package io.pgtrial.service.nightly;

import io.pgtrial.api.document.InvalidDocument;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.runs.Runs;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Starts a schedule's run when it is due, or records why it did not. */
@Service
class Firings {
  private record Due(
      String name,
      String cron,
      String zone,
      String plan,
      String owner,
      @Nullable String paused,
      @Nullable UUID unfinished) {}

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final Runs runs;
  private final Announcements announcements;

  Firings(
      JdbcClient jdbc, TransactionTemplate transaction, Runs runs, Announcements announcements) {
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.runs = runs;
    this.announcements = announcements;
  }

  /**
   * Fires a schedule, and returns when it is next due, unless it was replaced or deleted. Times
   * that passed while no replica ran give one firing in all.
   */
  Optional<Instant> fire(UUID task, Instant dueAt) {
    return jdbc.sql(
            """
        SELECT s.name, cron, zone, plan, k.name AS owner, %s AS paused,
               (SELECT run_id FROM control.firings JOIN control.runs USING (run_id) WHERE schedule = s.name AND ended_at IS NULL LIMIT 1) AS unfinished
        FROM control.schedules s JOIN control.tokens k ON k.position = s.owner
        WHERE task = ?
        """
                .formatted(Schedules.PAUSED))
        .param(task)
        .query(Due.class)
        .optional()
        .map(
            due -> {
              if (due.paused() != null) {
                record(due, dueAt, null, "it is paused, since " + due.paused());
              } else if (due.unfinished() != null) {
                record(due, dueAt, null, "its last run, " + due.unfinished() + ", had not ended");
              } else {
                start(due, dueAt);
              }
              return new Cron(due.cron(), due.zone()).after(Instant.now());
            });
  }

  /**
   * The run and its firing are stored together, so a repeat after a crash finds the run unfinished.
   */
  private void start(Due due, Instant dueAt) {
    try {
      Plan plan = runs.check(due.plan());
      transaction.executeWithoutResult(
          _ ->
              record(
                  due,
                  dueAt,
                  runs.enqueue(
                          plan, due.plan(), "schedule " + due.name() + " " + dueAt, due.owner())
                      .id(),
                  null));
    } catch (Refusal | InvalidDocument refused) {
      String reason = Texts.reason("its plan was refused: " + refused.getMessage());
      transaction.executeWithoutResult(
          _ -> {
            if (record(due, dueAt, null, reason)) {
              announcements.notStarted(
                  Plan.parse(due.plan()),
                  "The schedule " + due.name() + " started no run, since " + reason);
            }
          });
    }
  }

  private boolean record(Due due, Instant dueAt, @Nullable UUID run, @Nullable String skipped) {
    return jdbc.sql(
                "INSERT INTO control.firings (schedule, due_at, run_id, skipped) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING")
            .param(due.name())
            .param(dueAt.atOffset(ZoneOffset.UTC))
            .param(run)
            .param(skipped)
            .update()
        > 0;
  }
}
