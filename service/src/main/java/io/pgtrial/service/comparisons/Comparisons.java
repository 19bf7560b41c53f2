package io.pgtrial.service.comparisons;

import io.pgtrial.api.Json;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.service.warehouse.JsonRows;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The stored comparisons of ended runs, which reports and views both read. */
@Repository
public class Comparisons {
  private final JdbcClient jdbc;

  Comparisons(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public void store(UUID run, List<Comparison> comparisons) {
    jdbc.sql(
            """
            INSERT INTO warehouse.comparisons
            SELECT stored.*
            FROM jsonb_array_elements(?::jsonb) WITH ORDINALITY AS given (comparison, position),
                 jsonb_populate_record(
                     NULL::warehouse.comparisons,
                     comparison || jsonb_build_object('run_id', ?, 'position', given.position)) stored
            """)
        .params(Json.write(comparisons), run)
        .update();
  }

  public List<Comparison> of(UUID run) {
    return jdbc.sql(
            "SELECT to_jsonb(c) FROM warehouse.comparisons c WHERE run_id = ? ORDER BY position")
        .param(run)
        .query(JsonRows.as(Comparison.class))
        .list();
  }
}
