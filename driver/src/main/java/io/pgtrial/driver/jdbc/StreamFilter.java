package io.pgtrial.driver.jdbc;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.core.VisibleBufferedInputStream;

/**
 * Puts a {@link RowFilter} between pgjdbc and an open connection's socket. pgjdbc's socket
 * factories would put it below TLS, where there are no messages to see, so this reaches for two of
 * its fields.
 */
final class StreamFilter {
  private static final int BUFFER_BYTES = 8192;

  private StreamFilter() {}

  /** The connection must be idle, so that the filter starts at the start of a message. */
  static RowFilter install(QueryExecutor executor) {
    try {
      PGStream stream =
          (PGStream) field(QueryExecutorBase.class, "pgStream", PGStream.class).get(executor);
      RowFilter filter = new RowFilter(stream.getSocket().getInputStream());
      field(PGStream.class, "pgInput", VisibleBufferedInputStream.class)
          .set(stream, new VisibleBufferedInputStream(filter, BUFFER_BYTES));
      return filter;
    } catch (ReflectiveOperationException | IOException e) {
      throw new IllegalStateException("this version of pgjdbc cannot have its rows filtered", e);
    }
  }

  private static VarHandle field(Class<?> owner, String name, Class<?> type)
      throws ReflectiveOperationException {
    return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
        .findVarHandle(owner, name, type);
  }
}
