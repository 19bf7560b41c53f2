package io.pgtrial.driver.answers;

import io.pgtrial.driver.answers.Answer.Part;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Errors;
import io.pgtrial.driver.jdbc.ResultDigest;
import io.pgtrial.driver.jdbc.RowDigest;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes answers on one database, each in a transaction that is rolled back. */
final class Prober implements Answerer, AutoCloseable {
  /** Chooses the columns of a part that are compared row by row. */
  interface Selection {
    Selection ALL =
        (_, names) -> IntStream.range(0, names.size()).boxed().collect(Collectors.toSet());

    Set<Integer> among(Answer.Source source, List<String> names);
  }

  /** Objects from this OID on are the user's, and those below it come with PostgreSQL. */
  private static final long FIRST_USER_OID = 16384;

  private static final String LOCKS =
      "SELECT relation, mode FROM pg_catalog.pg_lock_status() WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'relation'";
  static final String TABLES =
      """
      SELECT oid, pg_catalog.format('%s.%I', relnamespace::pg_catalog.regnamespace, relname) FROM pg_catalog.pg_class
      WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't'
      """;

  /**
   * A notification is never sent before a COMMIT, but the server can tell of each as it is queued.
   */
  private static final String TRACE_NOTIFICATIONS =
      "SET LOCAL trace_notify = on; SET LOCAL client_min_messages = debug1";

  static final String NOTIFICATION = "Async_Notify(";

  static final ResultDigest NO_ROWS = new RowDigest(_ -> Set.of(), Set.of(), false).result();

  private final Endpoint endpoint;
  private final Duration timeout;
  private final boolean keepsRows;
  private final TypeNames typeNames = new TypeNames();

  /** A query that runs past the timeout is waited for only once. */
  private final Map<String, Answer.Failed> timedOut = new HashMap<>();

  /** A table that could not be read is tried only once. */
  private final Set<Answer.Table> unreadable = new HashSet<>();

  /** The name of each table, by its OID. */
  private final Map<String, String> tables = new HashMap<>();

  private Wire wire;

  Prober(Endpoint endpoint, Duration timeout, boolean keepsRows) throws SQLException {
    this.endpoint = endpoint;
    this.timeout = timeout;
    this.keepsRows = keepsRows;
    this.wire = Wire.open(endpoint, Protocol.SIMPLE);
    wire.table(TABLES).forEach(table -> tables.put(table.getFirst(), table.getLast()));
  }

  Wire wire() {
    return wire;
  }

  Set<String> tables() {
    return Set.copyOf(tables.values());
  }

  @Override
  public Answer take(Execution execution, Selection selection) throws SQLException {
    Answer.Failed earlier = timedOut.get(execution.query());
    Answer answer = earlier != null ? earlier : take(execution, selection, "", timeout);
    if (answer instanceof Answer.Failed failed && failed.sqlState().equals(Errors.TIMED_OUT)) {
      timedOut.put(execution.query(), failed);
    }
    return answer;
  }

  @Override
  public Answer take(Execution execution, Selection selection, String settings, Duration limit)
      throws SQLException {
    Duration shortest = limit.compareTo(timeout) < 0 ? limit : timeout;
    wire.limitEachMessageTo(shortest);
    try {
      wire.execute(execution.opening(shortest) + "\n; " + settings);
      return run(execution, selection);
    } catch (SQLException e) {
      if (Errors.isLossOfServer(e)) {
        throw e;
      }
      reconnect();
      return new Answer.Failed(String.valueOf(e.getSQLState()), Errors.describe(e, shortest));
    }
  }

  @Override
  public void close() throws SQLException {
    wire.close();
  }

  private Answer run(Execution execution, Selection selection) throws SQLException {
    AtomicLong notifications = new AtomicLong();
    wire.onNotice(text -> notifications.addAndGet(text.startsWith(NOTIFICATION) ? 1 : 0));
    wire.execute(TRACE_NOTIFICATIONS);
    long start = System.nanoTime();
    List<ResultDigest> results = new ArrayList<>();
    for (String statement : execution.body()) {
      results.add(digest(statement, new Answer.Statement(results.size()), selection));
    }
    wire.execute(Wire.FIRE_DEFERRED);
    Duration took = Duration.ofNanos(System.nanoTime() - start);

    // The locks come first, since any other query would add its own.
    List<List<String>> locks = wire.table(LOCKS);
    List<List<String>> userLocks =
        locks.stream().filter(lock -> Long.parseLong(lock.getFirst()) >= FIRST_USER_OID).toList();
    List<String> written =
        userLocks.stream()
            .filter(lock -> lock.getLast().equals("RowExclusiveLock"))
            .map(List::getFirst)
            .toList();

    wire.limitEachMessageTo(timeout);
    wire.execute("SET LOCAL statement_timeout = 0; SET LOCAL search_path = public");
    List<Part> parts = new ArrayList<>();
    for (ResultDigest result : results) {
      parts.add(part(new Answer.Statement(parts.size()), result.count(), result));
    }
    if (written.isEmpty()) {
      wire.execute("ROLLBACK");
    } else {
      parts.addAll(stored(written, selection));
      reconnect();
    }
    parts.add(part(new Answer.Notifications(), notifications.get(), NO_ROWS));
    return new Answer.Worked(
        parts,
        userLocks.stream()
            .filter(lock -> lock.getLast().equals("AccessExclusiveLock"))
            .flatMap(lock -> Stream.ofNullable(tables.get(lock.getFirst())))
            .collect(Collectors.toSet()),
        !userLocks.isEmpty()
            ? Answer.Reads.USER_DATA
            : locks.isEmpty() ? Answer.Reads.NOTHING : Answer.Reads.CATALOGS_ONLY,
        took);
  }

  /** Finds what the transaction has written to these relations, through its triggers too. */
  private List<Part> stored(List<String> relations, Selection selection) throws SQLException {
    wire.execute("SET LOCAL ROLE NONE");
    List<Part> parts = new ArrayList<>();
    for (List<String> row : wire.table(WrittenTable.query(relations))) {
      WrittenTable table = WrittenTable.of(row);
      Optional<ResultDigest> rows =
          table.changed() == 0 ? Optional.of(NO_ROWS) : readBack(table, selection);
      parts.add(
          rows.isPresent()
              ? part(table.source(), table.changed(), rows.get())
              : new Part(table.source(), table.changed(), NO_ROWS, List.of(), true));
    }
    return parts;
  }

  /** Returns nothing if a privilege, a policy or the timeout keeps the rows from being read. */
  private Optional<ResultDigest> readBack(WrittenTable table, Selection selection)
      throws SQLException {
    if (unreadable.contains(table.source())) {
      return Optional.empty();
    }
    wire.execute("SAVEPOINT stored; " + Execution.limitTo(timeout));
    try {
      ResultDigest rows = digest(table.rowsNearTheEnd(), table.source(), selection);
      if (rows.count() < table.stored()) {
        rows = digest(table.allRows(), table.source(), selection);
      }
      return Optional.of(rows).filter(found -> found.count() > 0 || !table.mustHaveRows());
    } catch (SQLException _) {
      unreadable.add(table.source());
      return Optional.empty();
    } finally {
      wire.execute("ROLLBACK TO stored");
    }
  }

  private ResultDigest digest(String statement, Answer.Source source, Selection selection)
      throws SQLException {
    RowDigest digest =
        new RowDigest(
            names -> selection.among(source, names),
            source instanceof Answer.Statement
                    && Set.of("select", "table").contains(Lexer.verb(statement))
                ? tables.keySet()
                : Set.of(),
            keepsRows);
    wire.digest(statement, digest);
    return digest.result();
  }

  private Part part(Answer.Source source, long count, ResultDigest digest) throws SQLException {
    return new Part(source, count, digest, typeNames.of(digest, wire), false);
  }

  /**
   * Undoes the transaction and begins a new session. A session's counters of changed rows go on
   * from one transaction to the next, so only a new one starts at 0.
   */
  private void reconnect() throws SQLException {
    wire.execute("ROLLBACK");
    wire.close();
    wire = Wire.open(endpoint, Protocol.SIMPLE);
  }
}
