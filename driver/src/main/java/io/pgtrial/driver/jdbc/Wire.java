package io.pgtrial.driver.jdbc;

import static org.postgresql.core.QueryExecutor.QUERY_FORCE_DESCRIBE_PORTAL;
import static org.postgresql.core.QueryExecutor.QUERY_NO_BINARY_TRANSFER;
import static org.postgresql.core.QueryExecutor.QUERY_ONESHOT;
import static org.postgresql.core.QueryExecutor.QUERY_SUPPRESS_BEGIN;

import io.pgtrial.api.script.Command;
import io.pgtrial.api.script.Protocol;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.SqlCommand;
import org.postgresql.core.TransactionState;

/**
 * A pgjdbc connection that sends SQL exactly as it is given, in one of pgbench's protocols.
 *
 * <p>{@code java.sql.Statement} would rewrite {@code ?} and braces, type the parameters and switch
 * protocol after five uses, so this class calls pgjdbc's query executor instead. One thread uses a
 * wire at a time; any thread may {@link #abort} it.
 */
public final class Wire implements AutoCloseable {
  private static final int FLAGS =
      QUERY_SUPPRESS_BEGIN | QUERY_NO_BINARY_TRANSFER | QUERY_FORCE_DESCRIBE_PORTAL;

  /**
   * The SQLSTATEs of a function that the role may not call, that is missing, or that is not
   * supported.
   */
  private static final Set<String> REFUSED = Set.of("42501", "42883", "0A000");

  private final BaseConnection connection;
  private final QueryExecutor executor;
  private final RowFilter filter;
  private final int parameterizedFlags;
  private final Replies replies = new Replies();
  private long rows;
  private boolean flushIsRefused;

  private Wire(BaseConnection connection, Protocol protocol) {
    this.connection = connection;
    this.executor = connection.getQueryExecutor();
    this.filter = StreamFilter.install(executor);
    this.parameterizedFlags = protocol == Protocol.PREPARED ? FLAGS : FLAGS | QUERY_ONESHOT;
    executor.setFlushCacheOnDdl(false);
    executor.setFlushCacheOnDeallocate(false);
  }

  public static Wire open(Endpoint endpoint, Protocol protocol) throws SQLException {
    Properties properties = new Properties();

    // This mode leaves the choice between simple and extended to each call's flags.
    properties.setProperty("preferQueryMode", "extendedForPrepared");
    // After one timed operation the JDK keeps a socket non-blocking, and a read takes three calls.
    properties.setProperty("connectTimeout", "0");
    return new Wire(endpoint.connect(properties).unwrap(BaseConnection.class), protocol);
  }

  /** Sends a simple query and discards its rows. */
  public void execute(String sql) throws SQLException {
    execute(sql, null);
  }

  /** Sends a simple query, and adds each of its results to the list if there is one. */
  public void execute(String sql, @Nullable List<Rows> results) throws SQLException {
    Query query = executor.wrap(List.of(new NativeQuery(sql, SqlCommand.BLANK)));
    send(query, null, FLAGS | QUERY_ONESHOT | QueryExecutor.QUERY_EXECUTE_AS_SIMPLE, results);
  }

  /** Sends a simple query, and folds its rows into the digest. */
  public void digest(String sql, RowDigest digest) throws SQLException {
    long before = filter.rows();
    filter.digestInto(digest);
    try {
      execute(sql);
    } finally {
      filter.digestInto(null);
    }
    if (filter.rows() == before) {
      digest.changed(rows);
    }
  }

  /** Sends Bind and Execute for each statement, then one Sync; Parse too unless it is prepared. */
  public void execute(Parameterized statements, @Nullable List<Rows> results) throws SQLException {
    long before = filter.roundTrips();
    send(statements.query, statements.parameters, parameterizedFlags, results);
    if (filter.roundTrips() - before > 1) {
      throw new SQLException(
          "pgjdbc split this pipeline with a Sync of its own, as it does past 255 statements, so it is not the pipeline that you wrote");
    }
  }

  /**
   * Prepares statements in which each variable is a parameter. Nothing is sent until they are
   * executed.
   */
  public Parameterized parameterize(List<Command.Sql> statements) throws SQLException {
    List<NativeQuery> queries = new ArrayList<>();
    for (Command.Sql statement : statements) {
      int[] positions = new int[statement.variables().size()];
      for (int index = 0, position = 0; index < positions.length; index++) {
        positions[index] = position + statement.texts().get(index).length();
        position = positions[index] + NativeQuery.bindName(index + 1).length();
      }
      String sql = statement.render(index -> NativeQuery.bindName(index + 1));
      queries.add(new NativeQuery(sql, positions, false, SqlCommand.BLANK));
    }
    return new Parameterized(executor.wrap(queries));
  }

  /** Gives the consumer the text of each notice and warning from now on. */
  public void onNotice(Consumer<String> consumer) {
    replies.passNoticesTo(consumer);
  }

  /** How many rows the last execution returned or, if none, changed. */
  public long rows() {
    return rows;
  }

  /** Counts the rows that all executions so far have returned. */
  public long rowsReturned() {
    return filter.rows();
  }

  public boolean inTransaction() {
    return executor.getTransactionState() != TransactionState.IDLE;
  }

  /** A value as an SQL literal of unknown type, which is how parameters are sent. */
  public String literal(@Nullable String value) throws SQLException {
    return value == null ? "NULL" : "'" + connection.escapeString(value) + "'";
  }

  /** The first column of a query's first result. */
  public List<String> column(String query) throws SQLException {
    List<Rows> results = new ArrayList<>();
    execute(query, results);
    return results.getFirst().values().stream().map(List::getFirst).toList();
  }

  public int majorVersion() throws SQLException {
    return connection.getMetaData().getDatabaseMajorVersion();
  }

  public CopyManager copy() throws SQLException {
    return connection.getCopyAPI();
  }

  /**
   * Publishes this backend's counters, which it would otherwise hold back for a second or more.
   *
   * @return false if the server cannot do that, as before 15, or will not
   */
  public boolean flushStatistics() throws SQLException {
    if (flushIsRefused || majorVersion() < 15) {
      return false;
    }
    try {
      execute("SELECT pg_catalog.pg_stat_force_next_flush()");
    } catch (SQLException e) {
      if (!REFUSED.contains(String.valueOf(e.getSQLState()))) {
        throw e;
      }
      flushIsRefused = true;
    }
    return !flushIsRefused;
  }

  /** Closes the socket, which wakes a thread that is waiting for the server. */
  public void abort() {
    executor.abort();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void send(
      Query query, @Nullable ParameterList parameters, int flags, @Nullable List<Rows> results)
      throws SQLException {
    replies.reset(results);
    filter.keepRows(results != null);
    long before = filter.rows();
    executor.execute(query, parameters, replies, 0, 0, flags);
    rows = filter.rows() > before ? filter.rows() - before : replies.changedRows();
  }
}
