package io.pgtrial.service.results;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialSample;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.warehouse.JsonRows;
import io.pgtrial.service.warehouse.Originals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads trials and their samples from the warehouse. */
@Repository
public class Trials {
  private static final String SELECT =
      """
      SELECT position, to_jsonb(trial)%4$s FROM (
          SELECT %3$s AS position, trial_id AS id, run_id, workload, scenario, variant, host, round, attempt, clients, rate, searched, status, reason,
                 metrics, evidence, %1$s, waits, started_at, ended_at
          FROM warehouse.trials
          WHERE %3$s > :after AND %2$s
      ) trial ORDER BY position LIMIT :rows
      """;
  private static final String ENDED = "status <> 'running' AND ";

  private static final String BY_START = "trial_id";
  private static final String BY_END = "coalesce(end_position, trial_id)";
  private static final String DETAIL = "scripts, io";
  private static final String NO_DETAIL = "'[]'::jsonb AS scripts, '[]'::jsonb AS io";

  /** How many rows are held as text at a time. */
  public static final int CHUNK = 1000;

  /**
   * Trials in detail are fetched in smaller chunks, since a trial of several hundred queries has as
   * many plans.
   */
  private static final int DETAILED_CHUNK = 50;

  private final JdbcClient jdbc;

  Trials(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Returns a run's ended trials in the order run, without their scripts and I/O rows. */
  public List<Trial> of(UUID run) {
    return inBrief(run, null);
  }

  /** As {@link #of}, for one assignment of the run. */
  public List<Trial> ofAssignment(UUID run, UUID assignment) {
    return inBrief(run, assignment);
  }

  /** The same trials with their scripts and I/O rows, for one pass from first to last. */
  public List<Trial> inDetail(List<Trial> trials) {
    return new ChunkedList<>(
        trials,
        DETAILED_CHUNK,
        chunk ->
            select(DETAIL, "trial_id = ANY (:ids)", BY_START, 0, CHUNK)
                .param("ids", chunk.stream().mapToLong(Trial::id).toArray())
                .query(JsonRows.as(Trial.class))
                .list());
  }

  /** The ids of the trials that are running. */
  public List<Long> running(UUID run) {
    return jdbc.sql(
            "SELECT trial_id FROM warehouse.trials WHERE run_id = ? AND status = 'running' ORDER BY trial_id")
        .param(run)
        .query((row, _) -> row.getLong(1))
        .list();
  }

  /**
   * Returns the next trials in the order of ending. No trial can later appear before one that has
   * been returned.
   */
  public List<Paging.Positioned<Trial>> endedAfter(UUID run, long position, int most) {
    return select(DETAIL, ENDED + "run_id = :run", BY_END, position, most)
        .param("run", run)
        .query(JsonRows.positioned(Trial.class))
        .list();
  }

  public Page<Trial> page(UUID run, Paging paging) {
    return paging.page(endedAfter(run, requireNonNullElse(paging.after(), 0L), paging.limit() + 1));
  }

  /** Returns a trial's samples after the given second. */
  public List<TrialSample> samples(long trial, int afterSecond) {
    return jdbc.sql(
            """
            SELECT to_jsonb(sample) FROM (
                SELECT s.*, workload, scenario, variant, host, round FROM reporting.samples s JOIN warehouse.trials USING (trial_id)
                WHERE trial_id = ? AND second > ?
            ) sample ORDER BY second
            """)
        .params(trial, afterSecond)
        .query(JsonRows.as(TrialSample.class))
        .list();
  }

  /**
   * Returns every setting that the trial's role could read, or none if the trial ended before
   * reading them.
   */
  public Map<String, String> settings(Trial trial) {
    return jdbc.sql(
            "SELECT settings FROM warehouse.trials JOIN warehouse.setting_sets ON sha256 = setting_set WHERE trial_id = ?")
        .param(trial.id())
        .query(String.class)
        .optional()
        .map(Json::readTextMap)
        .orElse(Map.of());
  }

  /** A trial in brief leaves out its original scripts too. */
  private static String originals(String detail) {
    String overlay = Originals.overlay("warehouse.trials", "trial.run_id", "trial.id");
    return overlay.isEmpty() || detail.equals(DETAIL) ? overlay : overlay + " - 'scripts'";
  }

  private JdbcClient.StatementSpec select(
      String detail, String condition, String order, long after, int rows) {
    return jdbc.sql(SELECT.formatted(detail, condition, order, originals(detail)))
        .param("after", after)
        .param("rows", rows);
  }

  private List<Trial> inBrief(UUID run, @Nullable UUID assignment) {
    List<Trial> all = new ArrayList<>();
    TrialCompactor compactor = new TrialCompactor();
    String condition =
        ENDED + "run_id = :run" + (assignment == null ? "" : " AND assignment_id = :assignment");
    for (boolean more = true; more; ) {
      List<Trial> chunk =
          select(NO_DETAIL, condition, BY_START, all.isEmpty() ? 0 : all.getLast().id(), CHUNK)
              .param("run", run)
              .param("assignment", assignment)
              .query(JsonRows.as(Trial.class))
              .list();
      chunk.forEach(trial -> all.add(compactor.compact(trial)));
      more = chunk.size() == CHUNK;
    }
    return all;
  }
}
