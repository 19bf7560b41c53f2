package io.pgtrial.driver.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;

/** One statement, or a pipeline of them, with {@code $n} parameters sent as untyped text. */
public final class Parameterized {
  private static final int MAX_DIGITS = 20;

  /**
   * The type {@code unknown}, which the server infers just as it does no type at all. Given no
   * type, pgjdbc would describe the statement, and then split a pipeline at each result of
   * unbounded size.
   */
  private static final int UNKNOWN = 705;

  final Query query;
  final ParameterList parameters;

  /** Whether the server keeps it under a name, and so may come to use a generic plan for it. */
  final boolean isPrepared;

  /** The statements with their guards, on a wire that is read-only. */
  final @Nullable ReadOnlyBatch batch;

  /**
   * A lone statement's own array of values. pgjdbc sends a byte array in it as it is, in the format
   * that the parameter was last set with, which lets a number be bound without making a String.
   */
  private final @Nullable Object @Nullable [] values;

  /** For each parameter, a buffer of each length that it has needed. */
  private final byte[][][] digits;

  Parameterized(Query query, @Nullable ReadOnlyBatch batch, boolean isPrepared)
      throws SQLException {
    this.isPrepared = isPrepared;
    this.batch = batch;
    this.query = query;
    this.parameters = query.createParameterList();
    this.values = query.getSubqueries() == null ? parameters.getValues() : null;
    this.digits = new byte[parameters.getParameterCount()][MAX_DIGITS + 1][];
    for (int index = 0; index < digits.length; index++) {
      set(index, "");
    }
  }

  /** Frees the prepared statement on the server, with the next message that is sent. */
  public void close() {
    query.close();
  }

  /** Binds text, or NULL. The index counts from 0, across all statements of a pipeline. */
  public void set(int index, @Nullable String text) throws SQLException {
    if (text == null) {
      parameters.setNull(index + 1, UNKNOWN);
    } else {
      parameters.setStringParameter(index + 1, text, UNKNOWN);
    }
  }

  public void set(int index, long number) throws SQLException {
    if (values == null) {
      set(index, Long.toString(number));
      return;
    }
    if (!(values[index] instanceof byte[])) {
      set(index, "");
    }
    int length = number < 0 ? 2 : 1;
    for (long rest = number / 10; rest != 0; rest /= 10) {
      length++;
    }
    byte[] text = digits[index][length];
    if (text == null) {
      text = new byte[length];
      digits[index][length] = text;
    }
    for (long rest = number; length > 0; rest /= 10) {
      text[--length] = (byte) ('0' + Math.abs(rest % 10));
    }
    if (number < 0) {
      text[0] = '-';
    }
    values[index] = text;
  }
}
