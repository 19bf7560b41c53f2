package io.pgtrial.service.results;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.run.Trial;
import io.pgtrial.service.warehouse.JsonRows;
import io.pgtrial.service.web.Paging;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads trials, in the order run. */
@Repository
public class Trials {
  private static final String SELECT =
      """
      SELECT id, to_jsonb(trial) FROM (
          SELECT trial_id AS id, workload, scenario, variant, host, round, attempt, clients, rate, searched, status, reason,
                 metrics, evidence, %s, waits, started_at, ended_at
          FROM warehouse.trials
          WHERE trial_id > :after AND %s
      ) trial ORDER BY id LIMIT :rows
      """;
  private static final String ENDED = "status <> 'running' AND ";

  private static final String DETAIL = "scripts, io";
  private static final String NO_DETAIL = "'[]'::jsonb AS scripts, '[]'::jsonb AS io";

  /** How many rows are held as text at a time. */
  public static final int CHUNK = 1000;

  private final JdbcClient jdbc;

  Trials(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** The ended ones, without their scripts and I/O rows, which no verdict needs. */
  public List<Trial> of(UUID run) {
    return inBrief(run, null);
  }

  /** As {@link #of}. */
  public List<Trial> ofAssignment(UUID run, UUID assignment) {
    return inBrief(run, assignment);
  }

  /** The same trials with their scripts and I/O rows, for one pass from first to last. */
  public List<Trial> inDetail(List<Trial> trials) {
    return new ChunkedList<>(
        trials,
        CHUNK,
        chunk ->
            select(DETAIL, "trial_id = ANY (:ids)", 0, CHUNK)
                .param("ids", chunk.stream().mapToLong(Trial::id).toArray())
                .query(JsonRows.as(Trial.class))
                .list());
  }

  /** Running ones too, and only the first of very many. */
  public List<Trial> begunAfter(UUID run, long after, Set<Long> except) {
    return select(DETAIL, "run_id = :run AND trial_id <> ALL (:except)", after, CHUNK)
        .param("run", run)
        .param("except", except.stream().mapToLong(Long::longValue).toArray())
        .query(JsonRows.as(Trial.class))
        .list();
  }

  public Page<Trial> page(UUID run, Paging paging) {
    return paging.page(
        select(
                DETAIL,
                ENDED + "run_id = :run",
                requireNonNullElse(paging.after(), 0L),
                paging.rowsToFetch())
            .param("run", run)
            .query(JsonRows.positioned(Trial.class))
            .list());
  }

  /** All that the trial's role could read; none for a trial that did not get to them. */
  public Map<String, String> settings(Trial trial) {
    return jdbc.sql(
            "SELECT settings FROM warehouse.trials JOIN warehouse.setting_sets ON sha256 = setting_set WHERE trial_id = ?")
        .param(trial.id())
        .query(String.class)
        .optional()
        .map(Json::readTextMap)
        .orElse(Map.of());
  }

  private JdbcClient.StatementSpec select(String detail, String condition, long after, int rows) {
    return jdbc.sql(SELECT.formatted(detail, condition)).param("after", after).param("rows", rows);
  }

  private List<Trial> inBrief(UUID run, @Nullable UUID assignment) {
    List<Trial> all = new ArrayList<>();
    TrialCompactor compactor = new TrialCompactor();
    for (boolean more = true; more; ) {
      List<Trial> chunk =
          select(
                  NO_DETAIL,
                  ENDED
                      + "run_id = :run"
                      + (assignment == null ? "" : " AND assignment_id = :assignment"),
                  all.isEmpty() ? 0 : all.getLast().id(),
                  CHUNK)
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
