package io.pgtrial.driver.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandler;
import org.postgresql.core.Tuple;

/**
 * Receives the server's replies to one message. It is reused, so that a statement allocates
 * nothing.
 */
final class Replies implements ResultHandler {
  private static final Rows NO_ROWS = new Rows(List.of(), List.of());

  private @Nullable List<Rows> results;
  private @Nullable SQLException error;
  private long changedRows;
  private @Nullable Consumer<String> notices;

  /** Gets ready for the next message, whose results are added to the list if there is one. */
  void reset(@Nullable List<Rows> results) {
    this.results = results;
    this.error = null;
    this.changedRows = 0;
  }

  /** Passes the server's notices on, or drops them again if there is no consumer. */
  void passNoticesTo(@Nullable Consumer<String> consumer) {
    notices = consumer;
  }

  long changedRows() {
    return changedRows;
  }

  @Override
  public void handleResultRows(
      Query query, Field[] fields, List<Tuple> tuples, @Nullable ResultCursor cursor) {
    if (results != null) {
      results.add(
          new Rows(
              Arrays.stream(fields).map(Field::getColumnLabel).toList(),
              tuples.stream().map(Replies::texts).toList()));
    }
  }

  @Override
  public void handleCommandStatus(String status, long updateCount, long insertOid) {
    changedRows += updateCount;
    if (results != null) {
      results.add(NO_ROWS);
    }
  }

  @Override
  public void handleError(SQLException failure) {
    if (error == null) {
      error = failure;
    }
  }

  @Override
  public void handleCompletion() throws SQLException {
    if (error != null) {
      throw error;
    }
  }

  @Override
  public @Nullable SQLException getException() {
    return error;
  }

  @Override
  public void handleWarning(SQLWarning warning) {
    if (notices != null) {
      notices.accept(String.valueOf(warning.getMessage()));
    }
  }

  @Override
  public void secureProgress() {}

  private static List<String> texts(Tuple tuple) {
    return IntStream.range(0, tuple.fieldCount())
        .mapToObj(column -> new String(requireNonNullElse(tuple.get(column), new byte[0]), UTF_8))
        .toList();
  }
}
