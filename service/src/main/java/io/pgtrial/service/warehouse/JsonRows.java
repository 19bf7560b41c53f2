package io.pgtrial.service.warehouse;

import io.pgtrial.api.Json;
import io.pgtrial.service.requests.Paging;
import org.springframework.jdbc.core.RowMapper;

/**
 * Reads a row as the record whose JSON fields have its columns' names. A query that uses it selects
 * the row as one JSON value, with {@code to_jsonb}, in its last column.
 */
public final class JsonRows {
  private JsonRows() {}

  public static <T> RowMapper<T> as(Class<T> type) {
    return (row, _) -> Json.read(row.getString(row.getMetaData().getColumnCount()), type);
  }

  /** As {@link #as}, with the position for paging in the first column. */
  public static <T> RowMapper<Paging.Positioned<T>> positioned(Class<T> type) {
    return (row, number) -> new Paging.Positioned<>(row.getLong(1), as(type).mapRow(row, number));
  }
}
