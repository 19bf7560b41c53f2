package io.pgtrial.service.history;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.api.history.History;
import io.pgtrial.service.requests.Paging;
import io.pgtrial.service.warehouse.JsonRows;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.node.ObjectNode;

/** Reads the series of results from the warehouse. */
@Repository
public class Histories {
  /**
   * Which series to list. A name that is absent matches all.
   *
   * @param labels the points must be of runs with these
   * @param points how many of each series' latest to give
   */
  public record Filter(
      @Nullable String plan,
      @Nullable String workload,
      @Nullable String scenario,
      @Nullable String variant,
      @Nullable String host,
      Map<String, String> labels,
      int points) {}

  private final JdbcClient jdbc;

  Histories(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** The names of the plans that have a history. */
  public List<String> plans() {
    return jdbc.sql("SELECT DISTINCT plan FROM warehouse.series ORDER BY plan")
        .query((row, _) -> row.getString(1))
        .list();
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  public Page<History> list(Filter filter, Paging paging) {
    var query =
        jdbc.sql(
                """
                SELECT series_id, to_jsonb(s) || jsonb_build_object('id', series_id)
                FROM warehouse.series s
                WHERE series_id > :after AND (:plan::text IS NULL OR plan = :plan)
                  AND workload = coalesce(:workload, workload) AND scenario = coalesce(:scenario, scenario)
                  AND variant = coalesce(:variant, variant) AND host = coalesce(:host, host)
                  AND (:labels::jsonb = '{}' OR EXISTS (
                      SELECT FROM warehouse.points JOIN control.runs USING (run_id)
                      WHERE series_id = s.series_id AND labels @> :labels::jsonb))
                ORDER BY series_id LIMIT :rows
                """)
            .param("plan", filter.plan())
            .param("workload", filter.workload())
            .param("scenario", filter.scenario())
            .param("variant", filter.variant())
            .param("host", filter.host())
            .param("labels", Json.write(filter.labels()));
    return JsonRows.page(query, ObjectNode.class, paging).map(series -> withPoints(series, filter));
  }

  /**
   * Adds a series' points. A filter on labels selects a subseries, such as one branch's, so its
   * change points are detected afresh.
   */
  private History withPoints(ObjectNode series, Filter filter) {
    List<ObjectNode> rows =
        jdbc.sql(
                """
                SELECT to_jsonb(p) || jsonb_build_object(
                    'labels', r.labels, 'imported', r.plan IS NULL, 'excluded', r.excluded, 'annotation', r.annotation,
                    'submitted_by', r.submitted_by, 'dataset_version', p.circumstances -> 'dataset')
                FROM warehouse.judged_points p JOIN control.runs r USING (run_id)
                WHERE series_id = ? AND r.labels @> ?::jsonb
                ORDER BY measured_at DESC, p.position DESC LIMIT ?
                """)
            .params(series.get("id").asLong(), Json.write(filter.labels()), filter.points())
            .query(JsonRows.as(ObjectNode.class))
            .list()
            .reversed();
    if (!filter.labels().isEmpty()) {
      findChanges(rows);
    }
    series.putArray("points").addAll(rows);
    series.set("dataset_version", rows.isEmpty() ? null : rows.getLast().get("dataset_version"));
    return Json.MAPPER.treeToValue(series, History.class);
  }

  private static void findChanges(List<ObjectNode> rows) {
    Map<UUID, History.Change> changes =
        HistoryWriter.changes(
            rows.stream()
                .filter(row -> !row.get("excluded").asBoolean())
                .map(row -> Json.MAPPER.treeToValue(row, HistoryWriter.Measured.class))
                .toList());
    for (ObjectNode row : rows) {
      UUID run = UUID.fromString(row.get("run_id").asString());
      row.set("change", Json.MAPPER.valueToTree(changes.get(run)));
    }
  }
}
