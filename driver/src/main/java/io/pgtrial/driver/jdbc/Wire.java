package io.pgtrial.driver.jdbc;

import static org.postgresql.core.QueryExecutor.QUERY_EXECUTE_AS_SIMPLE;
import static org.postgresql.core.QueryExecutor.QUERY_FORCE_DESCRIBE_PORTAL;
import static org.postgresql.core.QueryExecutor.QUERY_NO_BINARY_TRANSFER;
import static org.postgresql.core.QueryExecutor.QUERY_ONESHOT;
import static org.postgresql.core.QueryExecutor.QUERY_SUPPRESS_BEGIN;

import io.pgtrial.sql.Command;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.SqlCommand;
import org.postgresql.core.TransactionState;

/**
 * A pgjdbc connection that sends SQL exactly as it is given, in one of pgbench's protocols.
 *
 * <p>{@code java.sql.Statement} would rewrite {@code ?} and braces, type the parameters and switch
 * protocol after five uses, so this class calls pgjdbc's query executor instead. One thread uses a
 * wire at a time; any thread may {@link #abort} it.
 *
 * <p>All of a plan's SQL passes through a wire. If the endpoint is read-only, each message goes as
 * a {@link ReadOnlyBatch}.
 */
public final class Wire implements AutoCloseable {
  /** Fires the constraints and triggers that would otherwise wait for the COMMIT. */
  public static final String FIRE_DEFERRED = "SET CONSTRAINTS ALL IMMEDIATE";

  private static final int FLAGS =
      QUERY_SUPPRESS_BEGIN | QUERY_NO_BINARY_TRANSFER | QUERY_FORCE_DESCRIBE_PORTAL;

  /**
   * The SQLSTATEs of a function that the role may not call, that is missing, or that is not
   * supported.
   */
  private static final Set<String> REFUSED = Set.of("42501", "42883", "0A000");

  private final Endpoint endpoint;
  private final Protocol protocol;
  private final Replies replies = new Replies();
  private volatile Link link;
  private volatile @Nullable StatementTimer timer;
  private volatile boolean aborted;
  private long rows;
  private long rowsReturned;
  private boolean flushIsRefused;
  private @Nullable ResultSink sink;

  private Wire(Endpoint endpoint, Protocol protocol) throws SQLException {
    this.endpoint = endpoint;
    this.protocol = protocol;
    this.link = Link.open(endpoint);
  }

  public static Wire open(Endpoint endpoint, Protocol protocol) throws SQLException {
    return new Wire(endpoint, protocol);
  }

  /**
   * Makes each message from now on fail with the SQLSTATE 57014 if it takes longer than this,
   * whatever its SQL does about a cancel. Set the server's {@code statement_timeout} too: a message
   * that is still running a second after the limit has its backend ended, and the wire then has a
   * new session, outside any transaction.
   */
  public void limitEachMessageTo(Duration limit) {
    stopTimer();
    timer = new StatementTimer(limit, () -> link.executor().abort());
  }

  /** Sends a simple query and discards its rows. */
  public void execute(String sql) throws SQLException {
    execute(sql, null);
  }

  /** Sends a simple query, and adds each of its results to the list if there is one. */
  public void execute(String sql, @Nullable List<Rows> results) throws SQLException {
    ReadOnly rules = endpoint.readOnly();
    if (rules == null) {
      Query query = link.executor().wrap(List.of(new NativeQuery(sql, SqlCommand.BLANK)));
      send(query, null, null, FLAGS | QUERY_ONESHOT | QUERY_EXECUTE_AS_SIMPLE, results);
    } else {
      ReadOnlyBatch batch = ReadOnlyBatch.of(rules, sql, inTransaction());
      send(link.executor().wrap(batch.parts()), null, batch, FLAGS | QUERY_ONESHOT, results);
    }
  }

  /** Sends a simple query, and passes its results to the sink. */
  public void digest(String sql, @Nullable ResultSink results) throws SQLException {
    sink = results;
    try {
      execute(sql);
    } finally {
      sink = null;
    }
  }

  public void digest(Parameterized statement, @Nullable ResultSink results) throws SQLException {
    sink = results;
    try {
      execute(statement, null);
    } finally {
      sink = null;
    }
  }

  /** Sends Bind and Execute for each statement, then one Sync; Parse too unless it is prepared. */
  public void execute(Parameterized statements, @Nullable List<Rows> results) throws SQLException {
    RowFilter filter = link.filter();
    long before = filter.roundTrips();
    send(
        statements.query,
        statements.parameters,
        statements.batch,
        statements.isPrepared ? FLAGS : FLAGS | QUERY_ONESHOT,
        results);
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
    return parameterize(queries, protocol == Protocol.PREPARED);
  }

  /** As {@link #parameterize(List)}, for a statement that has its {@code $n} already. */
  public Parameterized parameterize(String sql, int parameters, boolean isPrepared)
      throws SQLException {
    // pgjdbc needs the parameters' positions only to print a statement.
    return parameterize(
        List.of(new NativeQuery(sql, new int[parameters], false, SqlCommand.BLANK)), isPrepared);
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
    return rowsReturned;
  }

  public boolean inTransaction() {
    return link.executor().getTransactionState() != TransactionState.IDLE;
  }

  /** Whether a statement has failed in the open transaction, which now refuses all others. */
  public boolean isAborted() {
    return link.executor().getTransactionState() == TransactionState.FAILED;
  }

  /** A value as an SQL literal of unknown type, which is how parameters are sent. */
  public String literal(@Nullable String value) throws SQLException {
    return value == null ? "NULL" : "'" + link.connection().escapeString(value) + "'";
  }

  /** The first column of a query's first result. */
  public List<String> column(String query) throws SQLException {
    return table(query).stream().map(List::getFirst).toList();
  }

  /** The rows of a query's first result. */
  public List<List<String>> table(String query) throws SQLException {
    List<Rows> results = new ArrayList<>();
    execute(query, results);
    return results.getFirst().values();
  }

  /** Returns the process id of the session's backend. */
  public int backend() {
    return link.executor().getBackendPID();
  }

  public int majorVersion() throws SQLException {
    return link.connection().getMetaData().getDatabaseMajorVersion();
  }

  public CopyManager copy() throws SQLException {
    if (endpoint.readOnly() != null) {
      throw ReadOnly.refusal("COPY is refused");
    }
    return link.connection().getCopyAPI();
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
    aborted = true;
    stopTimer();
    link.executor().abort();
  }

  @Override
  public void close() throws SQLException {
    stopTimer();
    link.connection().close();
  }

  private Parameterized parameterize(List<NativeQuery> queries, boolean isPrepared)
      throws SQLException {
    ReadOnly rules = endpoint.readOnly();
    ReadOnlyBatch batch = rules == null ? null : new ReadOnlyBatch(rules, queries, false);
    return new Parameterized(
        link.executor().wrap(batch == null ? queries : batch.parts()), batch, isPrepared);
  }

  private void stopTimer() {
    Optional.ofNullable(timer).ifPresent(StatementTimer::close);
  }

  private void send(
      Query query,
      @Nullable ParameterList parameters,
      @Nullable ReadOnlyBatch batch,
      int flags,
      @Nullable List<Rows> results)
      throws SQLException {
    StatementTimer limit = timer;
    if (limit == null) {
      exchange(query, parameters, batch, flags, results);
      return;
    }
    SQLException failure = null;
    limit.start();
    try {
      exchange(query, parameters, batch, flags, results);
    } catch (SQLException e) {
      failure = e;
    }
    StatementTimer.Outcome outcome = limit.stop();
    if (outcome == StatementTimer.Outcome.CUT_OFF) {
      replaceSession();
      throw limit.timedOut();
    }
    if (failure != null) {
      throw failure;
    }
    // A message that left no transaction open has taken effect, so it cannot be called a failure.
    if (outcome == StatementTimer.Outcome.LATE && inTransaction()) {
      throw limit.timedOut();
    }
  }

  private void exchange(
      Query query,
      @Nullable ParameterList parameters,
      @Nullable ReadOnlyBatch batch,
      int flags,
      @Nullable List<Rows> results)
      throws SQLException {
    RowFilter filter = link.filter();
    replies.reset(results);
    filter.keepRows(results != null);
    filter.digestInto(sink);
    long before = filter.rows();
    try {
      link.executor()
          .execute(
              query,
              parameters,
              batch == null ? replies : batch.hidingGuardsFrom(replies),
              0,
              0,
              flags);
    } finally {
      rowsReturned += filter.rows() - before;
    }
    rows = filter.rows() > before ? filter.rows() - before : replies.changedRows();
  }

  private void replaceSession() throws SQLException {
    link.endBackend(endpoint);
    link = Link.open(endpoint);
    if (aborted) {
      link.executor().abort();
    }
  }
}
