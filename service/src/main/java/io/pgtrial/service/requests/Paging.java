package io.pgtrial.service.requests;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Page;
import io.pgtrial.service.problems.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request for one page. The cursor is the position of the last item seen, so pages stay right
 * while items are added.
 */
public record Paging(@Nullable Long after, int limit) {
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 1000;

  public record Positioned<T>(long position, T item) {}

  public static Paging of(@Nullable String cursor, @Nullable Integer limit) {
    if (limit != null && (limit < 1 || limit > MAX_LIMIT)) {
      throw Refusal.badRequest("limit must be from 1 to " + MAX_LIMIT + ", found " + limit);
    }
    if (cursor != null && !cursor.matches("\\d{1,18}")) {
      throw Refusal.badRequest("cursor must be the next_cursor of an earlier page");
    }
    return new Paging(
        cursor == null ? null : Long.valueOf(cursor), requireNonNullElse(limit, DEFAULT_LIMIT));
  }

  /**
   * Cuts a page from the rows that were fetched. A row past the limit shows that another follows.
   */
  public <T> Page<T> page(List<Positioned<T>> rows) {
    return new Page<>(
        rows.stream().limit(limit).map(Positioned::item).toList(),
        rows.size() > limit ? String.valueOf(rows.get(limit - 1).position()) : null);
  }
}
