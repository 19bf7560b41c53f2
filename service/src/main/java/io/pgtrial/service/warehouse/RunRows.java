package io.pgtrial.service.warehouse;

import io.pgtrial.api.Json;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A table that holds a list of records for each run, in columns named like their JSON fields. */
public record RunRows<T>(JdbcClient jdbc, String table, Class<T> type) {
  public void store(UUID run, List<T> rows) {
    jdbc.sql(
            """
            INSERT INTO %1$s
            SELECT stored.*
            FROM jsonb_array_elements(?::jsonb) WITH ORDINALITY AS given (fields, position),
                 jsonb_populate_record(NULL::%1$s, fields || jsonb_build_object('run_id', ?, 'position', given.position)) stored
            """
                .formatted(table))
        .params(Json.write(rows), run)
        .update();
  }

  public List<T> of(UUID run) {
    return jdbc.sql(
            "SELECT to_jsonb(stored) FROM " + table + " stored WHERE run_id = ? ORDER BY position")
        .param(run)
        .query(JsonRows.as(type))
        .list();
  }
}
