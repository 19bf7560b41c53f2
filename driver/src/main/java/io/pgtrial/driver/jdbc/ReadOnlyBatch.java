package io.pgtrial.driver.jdbc;

import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.SqlScanner;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Query;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandler;
import org.postgresql.core.ResultHandlerDelegate;
import org.postgresql.core.SqlCommand;
import org.postgresql.core.Tuple;

/**
 * The statements of one message, with guards between them that make the server refuse writes.
 *
 * <p>Each query follows a guard that makes its transaction read-only, whatever was set before, and
 * the server lets no query take that back. A second guard fails any transaction that has written
 * all the same before it can commit, as one does with {@code EXPLAIN ANALYZE CREATE TABLE AS}.
 *
 * <p>A batch must go by the extended protocol, with one Sync. The server then takes only one
 * statement in each part, so that none can hide behind another's first word, and skips everything
 * after an error.
 */
final class ReadOnlyBatch {
  /** Unlike SET TRANSACTION, this draws no warning in an implicit transaction. */
  private static final String MAKE_READ_ONLY = "SET transaction_read_only = on";

  /** The cast fails unless there is no transaction ID, which only a write needs. */
  private static final String FAIL_IF_WRITTEN =
      "SELECT WHERE ('written by ' || pg_catalog.pg_current_xact_id_if_assigned())::pg_catalog.bool";

  /** Past this many parts pgjdbc adds a Sync, which could come between a guard and its query. */
  private static final int MOST_PARTS = 255;

  private static final String CAST_FAILED = "22P02";

  private final List<NativeQuery> parts = new ArrayList<>();
  private final BitSet guards = new BitSet();

  /**
   * Guards the statements, or throws if one is refused.
   *
   * @param inTransaction true only if a transaction block is known to be open as the batch begins
   */
  ReadOnlyBatch(ReadOnly rules, List<NativeQuery> statements, boolean inTransaction)
      throws SQLException {
    boolean staysOpen = inTransaction;
    for (NativeQuery statement : statements) {
      ReadOnly.Kind kind = rules.admit(statement.nativeSql);
      if (kind == ReadOnly.Kind.QUERY) {
        addGuard(MAKE_READ_ONLY);
      } else if (kind == ReadOnly.Kind.COMMIT) {
        addGuard(FAIL_IF_WRITTEN);
      }
      parts.add(statement);
      staysOpen &= kind != ReadOnly.Kind.COMMIT && kind != ReadOnly.Kind.ROLLBACK;
      if (kind == ReadOnly.Kind.QUERY && !staysOpen) {
        addGuard(FAIL_IF_WRITTEN);
      }
    }
    if (parts.size() > MOST_PARTS) {
      throw ReadOnly.refusal(
          "more than %s statements in one message or pipeline are refused"
              .formatted(MOST_PARTS / 3));
    }
  }

  /** Guards the text of a simple query, which may hold any number of statements. */
  static ReadOnlyBatch of(ReadOnly rules, String sql, boolean inTransaction) throws SQLException {
    try {
      List<NativeQuery> statements =
          SqlScanner.split(sql).stream().map(statement -> part(statement.text())).toList();
      return new ReadOnlyBatch(
          rules, statements.isEmpty() ? List.of(part("")) : statements, inTransaction);
    } catch (ScriptError e) {
      throw new SQLException(e.getMessage(), "42601", e);
    }
  }

  List<NativeQuery> parts() {
    return parts;
  }

  /** Returns a handler for one execution, which passes on all but the replies to the guards. */
  ResultHandler hidingGuardsFrom(ResultHandler handler) {
    return new ResultHandlerDelegate(handler) {
      private int part;

      @Override
      public void handleResultRows(
          Query query, Field[] fields, List<Tuple> tuples, @Nullable ResultCursor cursor) {
        if (!guards.get(part++)) {
          super.handleResultRows(query, fields, tuples, cursor);
        }
      }

      @Override
      public void handleCommandStatus(String status, long updateCount, long insertOid) {
        if (!guards.get(part++)) {
          super.handleCommandStatus(status, updateCount, insertOid);
        }
      }

      @Override
      public void handleError(SQLException error) {
        if (guards.get(part) && CAST_FAILED.equals(error.getSQLState())) {
          super.handleError(ReadOnly.refusal("the transaction began to write and was undone"));
        } else if (ReadOnly.REFUSED.equals(error.getSQLState())) {
          super.handleError(
              ReadOnly.refusal(String.valueOf(error.getMessage()).lines().findFirst().orElse("")));
        } else {
          super.handleError(error);
        }
      }
    };
  }

  private void addGuard(String sql) {
    guards.set(parts.size());
    parts.add(part(sql));
  }

  private static NativeQuery part(String sql) {
    return new NativeQuery(sql, new int[0], false, SqlCommand.BLANK);
  }
}
