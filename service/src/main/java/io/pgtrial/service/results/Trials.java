package io.pgtrial.service.results;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.run.Trial;
import io.pgtrial.service.warehouse.JsonRows;
import io.pgtrial.service.web.Paging;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads trials, in the order run. */
@Repository
public class Trials {
  private static final String SELECT =
      """
      SELECT id, to_jsonb(trial) FROM (
          SELECT trial_id AS id, workload, scenario, variant, host, round, attempt, clients, rate, searched, status, reason,
                 metrics, evidence, scripts, io, waits, started_at, ended_at
          FROM warehouse.trials WHERE %s
      ) trial ORDER BY id LIMIT :rows
      """;
  private static final String ENDED = "status <> 'running' AND ";

  private final JdbcClient jdbc;

  Trials(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** The ended ones. */
  public List<Trial> of(UUID run) {
    return all(select(ENDED + "run_id = :run").param("run", run));
  }

  /** The ended ones. */
  public List<Trial> ofAssignment(UUID assignment) {
    return all(select(ENDED + "assignment_id = :assignment").param("assignment", assignment));
  }

  /** Running ones too. */
  public List<Trial> begunAfter(UUID run, long after, Set<Long> except) {
    return all(
        select("run_id = :run AND trial_id > :after AND trial_id <> ALL (:except)")
            .param("run", run)
            .param("after", after)
            .param("except", except.stream().mapToLong(Long::longValue).toArray()));
  }

  public Page<Trial> page(UUID run, Paging paging) {
    return paging.page(
        select(ENDED + "run_id = :run AND trial_id > :after")
            .param("run", run)
            .param("after", requireNonNullElse(paging.after(), 0L))
            .param("rows", paging.rowsToFetch())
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

  private JdbcClient.StatementSpec select(String condition) {
    return jdbc.sql(SELECT.formatted(condition));
  }

  private static List<Trial> all(JdbcClient.StatementSpec query) {
    return query.param("rows", Integer.MAX_VALUE).query(JsonRows.as(Trial.class)).list();
  }
}
