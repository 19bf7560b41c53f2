package io.pgtrial.service.runs;

import io.pgtrial.api.run.Run;
import io.pgtrial.service.access.Caller;
import io.pgtrial.service.history.HistoryWriter;
import io.pgtrial.service.problems.Refusal;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Removes a run for good, with everything that refers to it. */
@Repository
class RunDeleter {
  private static final Logger log = LoggerFactory.getLogger(RunDeleter.class);

  /** Finds the other tables of results in the catalog, so that a new one cannot be forgotten. */
  private static final String DELETES_OF_RESULTS =
      """
      SELECT format('DELETE FROM %s WHERE %I = :run', conrelid::regclass, attname)
      FROM pg_constraint JOIN pg_attribute ON (attrelid, attnum) = (conrelid, conkey[1])
      WHERE confrelid = 'control.runs'::regclass AND confdeltype = 'a'
        AND conrelid NOT IN ('warehouse.trials'::regclass, 'control.assignments'::regclass)
      """;

  /** Firings and notifications go with the run's own row. */
  private static final List<String> LAST_DELETES =
      List.of(
          "DELETE FROM control.scheduled_tasks WHERE task_instance IN (SELECT id::text FROM control.notifications WHERE run_id = :run UNION SELECT :run::text)",
          "DELETE FROM warehouse.samples WHERE trial_id IN (SELECT trial_id FROM warehouse.trials WHERE run_id = :run)",
          "DELETE FROM warehouse.trials WHERE run_id = :run",
          "DELETE FROM control.attempts WHERE assignment_id IN (SELECT assignment_id FROM control.assignments WHERE run_id = :run)",
          "DELETE FROM control.assignments WHERE run_id = :run",
          "DELETE FROM control.runs WHERE run_id = :run");

  private final JdbcClient jdbc;
  private final Runs runs;
  private final HistoryWriter history;

  RunDeleter(JdbcClient jdbc, Runs runs, HistoryWriter history) {
    this.jdbc = jdbc;
    this.runs = runs;
    this.history = history;
  }

  @Transactional
  public void delete(UUID id, Caller caller) {
    Run run = runs.get(id);
    caller.requireToOwnRunOf(run.submittedBy());
    if (!run.status().ended()) {
      throw Refusal.conflict("run " + id + " has not ended; cancel it first");
    }
    // A late batch is stored under this lock too, so none can arrive halfway through.
    jdbc.sql("SELECT FROM control.assignments WHERE run_id = ? FOR UPDATE")
        .param(id)
        .query(_ -> {});

    history.remove(id, run.name());
    deleteUnmaskedSettings(id);
    List<String> deletes = jdbc.sql(DELETES_OF_RESULTS).query((row, _) -> row.getString(1)).list();
    deletes.forEach(delete -> jdbc.sql(delete).param("run", id).update());
    LAST_DELETES.forEach(delete -> jdbc.sql(delete).param("run", id).update());
    log.info("run {} ({}) was deleted by {}", id, run.name(), caller.name());
  }

  /** Runs share sets of settings. One that holds values goes with the last run that had it. */
  private void deleteUnmaskedSettings(UUID id) {
    jdbc.sql(
            """
            DELETE FROM warehouse.setting_sets
            WHERE sha256 IN (SELECT fields ->> 'setting_set' FROM warehouse.originals WHERE run_id = :run)
              AND NOT EXISTS (SELECT FROM warehouse.originals WHERE run_id <> :run AND fields ->> 'setting_set' = sha256)
              AND NOT EXISTS (SELECT FROM warehouse.trials WHERE setting_set = sha256)
            """)
        .param("run", id)
        .update();
  }
}
