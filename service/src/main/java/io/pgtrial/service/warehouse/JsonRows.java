package io.pgtrial.service.warehouse;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Json;
import io.pgtrial.api.Page;
import io.pgtrial.service.requests.Paging;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Reads a row as the record whose JSON fields have its columns' names. A query that uses it selects
 * the row as one JSON value, with {@code to_jsonb}, in its last column.
 */
public final class JsonRows {
  /** The end of a query for {@link #page} that has no other condition. */
  public static final String NEXT_PAGE = "WHERE position > :after ORDER BY position LIMIT :rows";

  private JsonRows() {}

  public static <T> RowMapper<T> as(Class<T> type) {
    return (row, _) -> Json.read(row.getString(row.getMetaData().getColumnCount()), type);
  }

  /** As {@link #as}, with the position for paging in the first column. */
  public static <T> RowMapper<Paging.Positioned<T>> positioned(Class<T> type) {
    return (row, number) -> new Paging.Positioned<>(row.getLong(1), as(type).mapRow(row, number));
  }

  /** Fetches a page with a query that has {@code position > :after} and {@code LIMIT :rows}. */
  public static <T> Page<T> page(JdbcClient.StatementSpec query, Class<T> type, Paging paging) {
    query.param("after", requireNonNullElse(paging.after(), 0L)).param("rows", paging.limit() + 1);
    return paging.page(query.query(positioned(type)).list());
  }
}
