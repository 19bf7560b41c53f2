package io.pgtrial.traffic.log;

import io.pgtrial.traffic.log.LogEvent.Failure;
import io.pgtrial.traffic.log.LogEvent.Origin;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call of which later entries may still tell the duration or the failure. */
final class Execution {
  Origin origin;
  String sql;
  @Nullable String prepared;
  List<@Nullable String> values = List.of();

  /** The reader of the values, which knows whether they may be cut. */
  @Nullable Parameters parameters;

  double millis;
  @Nullable Failure failure;
  @Nullable Flaw flaw;

  /** Whether the log has told of its start and not of its end. */
  boolean isRunning;

  /** Whether no later entry can change it. */
  boolean isSettled;

  /** Whether it is the only sign of its process, which may then be a parallel worker. */
  boolean mayBeOfAWorker;

  /** About how many characters of memory it takes. */
  long size;

  private int bytesWithDots;

  /** The hash of the text, once the text itself has been freed. */
  private int forgottenHash;

  Execution(Origin origin, String sql, @Nullable String prepared, @Nullable Flaw flaw) {
    this.origin = origin;
    this.sql = sql;
    this.prepared = prepared;
    this.flaw = flaw;
    check(sql);
  }

  /** Reads the values that begin at an index of the text. */
  void readValues(Parameters reader, String text, int start) {
    check(text);
    List<@Nullable String> read = flaw == null ? reader.read(text, start) : null;
    if (read != null) {
      values = read;
      parameters = reader;
      bytesWithDots = Parameters.longestWithDots(read);
      size += 16L * read.size();
    }
  }

  boolean has(String statement) {
    return sql.isEmpty() ? forgottenHash == statement.hashCode() : sql.equals(statement);
  }

  boolean mayHaveCutValues() {
    return parameters != null && parameters.mayBeCut(bytesWithDots);
  }

  LogEvent event() {
    boolean mayLackValues = prepared != null && (values.isEmpty() || failure != null);
    if (flaw == null
        && (mayHaveCutValues() || (mayLackValues && Parameters.neededBy(sql) > values.size()))) {
      flaw = Flaw.VALUES;
    }
    return flaw == null
        ? new LogEvent.Call(origin, sql, prepared, values, millis, failure)
        : new LogEvent.Unreadable(origin, flaw.reason, millis, failure != null);
  }

  /** Frees the memory of a call that has been passed on, which its session still refers to. */
  void forget() {
    forgottenHash = isSettled ? 0 : sql.hashCode();
    sql = "";
    values = List.of();
    failure = null;
  }

  private void check(String text) {
    if (text.length() > Line.MAX_TEXT) {
      flaw = Flaw.TOO_LONG;
    } else if (flaw == null && text.indexOf(Lines.NOT_UTF_8) >= 0) {
      flaw = Flaw.NOT_UTF_8;
    }
    size += text.length();
  }
}
