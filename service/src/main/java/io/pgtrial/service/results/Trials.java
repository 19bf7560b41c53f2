package io.pgtrial.service.results;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Page;
import io.pgtrial.api.run.Trial;
import io.pgtrial.service.warehouse.JsonRows;
import io.pgtrial.service.web.Paging;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads ended trials, in the order run. */
@Repository
public class Trials {
  private final JdbcClient jdbc;

  Trials(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public List<Trial> of(UUID run) {
    return select(run, 0, Integer.MAX_VALUE).stream().map(Paging.Positioned::item).toList();
  }

  public Page<Trial> page(UUID run, Paging paging) {
    return paging.page(select(run, requireNonNullElse(paging.after(), 0L), paging.rowsToFetch()));
  }

  private List<Paging.Positioned<Trial>> select(UUID run, long after, int limit) {
    return jdbc.sql(
            """
            SELECT id, to_jsonb(trial) FROM (
                SELECT trial_id AS id, workload, scenario, variant, host, round, attempt, status, reason,
                       metrics, evidence, scripts, started_at, ended_at
                FROM warehouse.trials
                WHERE run_id = ? AND trial_id > ? AND status <> 'running'
            ) trial
            ORDER BY id
            LIMIT ?
            """)
        .params(run, after, limit)
        .query(JsonRows.positioned(Trial.class))
        .list();
  }
}
