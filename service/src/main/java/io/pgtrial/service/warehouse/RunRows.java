package io.pgtrial.service.warehouse;

import io.pgtrial.api.Json;
import io.pgtrial.privacy.ResultMask;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.JsonNode;

/** A table that holds a list of records for each run, in columns named like their JSON fields. */
public record RunRows<T>(JdbcClient jdbc, String table, Class<T> type) {
  /** Stores the rows with the values that came from the plan masked, and keeps their originals. */
  public void store(UUID run, List<T> rows) {
    JsonNode given = Json.MAPPER.valueToTree(rows);
    JsonNode masked = ResultMask.PLANS_VALUES.apply(given);
    for (int index = 0; index < rows.size(); index++) {
      Originals.keep(jdbc, run, table, index + 1L, given.get(index), masked.get(index));
    }
    jdbc.sql(
            """
            INSERT INTO %1$s
            SELECT stored.*
            FROM jsonb_array_elements(?::jsonb) WITH ORDINALITY AS given (fields, position),
                 jsonb_populate_record(NULL::%1$s, fields || jsonb_build_object('run_id', ?, 'position', given.position)) stored
            """
                .formatted(table))
        .params(Json.write(masked), run)
        .update();
  }

  public List<T> of(UUID run) {
    return jdbc.sql(
            "SELECT to_jsonb(stored)%s FROM %s stored WHERE run_id = ? ORDER BY position"
                .formatted(Originals.overlay(table, "stored.run_id", "stored.position"), table))
        .param(run)
        .query(JsonRows.as(type))
        .list();
  }
}
