package io.pgtrial.service.history;

import io.pgtrial.api.history.Acceptance;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.warehouse.JsonRows;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Stores which runs were accepted as the new normal. */
@Component
record Acceptances(JdbcClient jdbc) {

  /** Accepts a run. A run that has been accepted keeps its first acceptance. */
  Acceptance accept(UUID run, Caller caller) {
    requireOwner(run, caller);
    if (holds("SELECT excluded FROM control.runs WHERE run_id = ?", run)) {
      throw Refusal.conflict(
          "run %1$s is excluded from history; first include it with pgtrial annotate %1$s --include"
              .formatted(run));
    }
    if (!holds(
        "SELECT EXISTS (SELECT FROM warehouse.judged_points WHERE run_id = ? AND (held OR accepted_by IS NOT NULL))",
        run)) {
      throw Refusal.conflict(
          "run %s has nothing to accept: it added no point that is past the limit of a gate against history"
              .formatted(run));
    }
    return jdbc.sql(
            """
            INSERT INTO control.acceptances AS a (run_id, accepted_by) VALUES (?, ?)
            ON CONFLICT (run_id) DO UPDATE SET accepted_by = a.accepted_by
            RETURNING to_jsonb(a)
            """)
        .params(run, caller.name())
        .query(JsonRows.as(Acceptance.class))
        .single();
  }

  void withdraw(UUID run, Caller caller) {
    requireOwner(run, caller);
    jdbc.sql("DELETE FROM control.acceptances WHERE run_id = ?").param(run).update();
  }

  private boolean holds(String condition, UUID run) {
    return jdbc.sql(condition).param(run).query(Boolean.class).single();
  }

  private void requireOwner(UUID run, Caller caller) {
    caller.requireToOwnRunOf(
        jdbc.sql("SELECT submitted_by FROM control.runs WHERE run_id = ?")
            .param(run)
            .query(String.class)
            .optional()
            .orElseThrow(() -> Refusal.notFound("run", run)));
  }
}
