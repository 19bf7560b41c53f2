package io.pgtrial.driver.answers;

import io.pgtrial.driver.answers.Answer.Part;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.ResultDigest;
import io.pgtrial.driver.jdbc.RowDigest;
import io.pgtrial.driver.jdbc.Rows;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes answers on one database, each in a transaction that is rolled back. */
final class Prober implements AutoCloseable {
  /** Chooses the columns of a part that are compared row by row. */
  interface Selection {
    Selection ALL =
        (_, names) -> IntStream.range(0, names.size()).boxed().collect(Collectors.toSet());

    Set<Integer> among(Answer.Source source, List<String> names);
  }

  /** Objects from this OID on are the user's, and those below it come with PostgreSQL. */
  private static final long FIRST_USER_OID = 16384;

  /** Finding the rows that a write stored takes a scan, which only a table this small gets. */
  private static final long MAX_SCANNED_BYTES = 32 << 20;

  private static final String LOCKS =
      "SELECT relation, mode FROM pg_catalog.pg_lock_status() WHERE pid = pg_catalog.pg_backend_pid() AND locktype = 'relation'";
  private static final String TABLES =
      """
      SELECT oid, pg_catalog.format('%s.%I', relnamespace::pg_catalog.regnamespace, relname) FROM pg_catalog.pg_class
      WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't'
      """;
  private static final String WRITTEN =
      """
      SELECT pg_catalog.format('%%s.%%I', root.relnamespace::pg_catalog.regnamespace, root.relname),
             pg_catalog.sum(pg_catalog.pg_stat_get_xact_tuples_inserted(c.oid) + pg_catalog.pg_stat_get_xact_tuples_updated(c.oid)
                            + pg_catalog.pg_stat_get_xact_tuples_deleted(c.oid)),
             coalesce((SELECT pg_catalog.sum(pg_catalog.pg_relation_size(relid)) FROM pg_catalog.pg_partition_tree(root.oid)),
                      pg_catalog.pg_relation_size(root.oid))
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_class root ON root.oid = coalesce(pg_catalog.pg_partition_root(c.oid), c.oid)
      WHERE c.oid IN (%s) AND c.relkind IN ('r', 'p') AND c.relpersistence <> 't'
      GROUP BY root.oid, root.relnamespace, root.relname ORDER BY 1
      """;

  /** The rows of this transaction have an age of 0, and those of its subtransactions less. */
  private static final String STORED =
      "SELECT * FROM %s WHERE pg_catalog.age(xmin) BETWEEN -1000000 AND 0";

  /**
   * A notification is never sent before a COMMIT, but the server can tell of each as it is queued.
   */
  private static final String TRACE_NOTIFICATIONS =
      "SET LOCAL trace_notify = on; SET LOCAL client_min_messages = debug1";

  private static final ResultDigest NO_ROWS =
      new RowDigest(_ -> Set.of(), Set.of(), false).result();

  private final Endpoint endpoint;
  private final Duration timeout;
  private final boolean keepsRows;
  private final Map<Integer, String> typeNames = new HashMap<>();

  /** A query that runs past the timeout is waited for only once. */
  private final Map<String, Answer.Failed> timedOut = new HashMap<>();

  /** The name of each table, by its OID. */
  private final Map<String, String> tables = new HashMap<>();

  private Wire wire;

  Prober(Endpoint endpoint, Duration timeout, boolean keepsRows) throws SQLException {
    this.endpoint = endpoint;
    this.timeout = timeout;
    this.keepsRows = keepsRows;
    this.wire = Wire.open(endpoint, Protocol.SIMPLE);
    rows(TABLES).forEach(table -> tables.put(table.getFirst(), table.getLast()));
  }

  Wire wire() {
    return wire;
  }

  Set<String> tables() {
    return Set.copyOf(tables.values());
  }

  Answer take(Execution execution, Selection selection) throws SQLException {
    Answer.Failed earlier = timedOut.get(execution.query());
    Answer answer = earlier != null ? earlier : take(execution, selection, "", timeout);
    if (answer instanceof Answer.Failed failed && failed.sqlState().equals(Errors.TIMED_OUT)) {
      timedOut.put(execution.query(), failed);
    }
    return answer;
  }

  /** Takes an answer under further settings, and gives up on it after at most the limit. */
  Answer take(Execution execution, Selection selection, String settings, Duration limit)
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
    wire.onNotice(text -> notifications.addAndGet(text.startsWith("Async_Notify(") ? 1 : 0));
    wire.execute(TRACE_NOTIFICATIONS);
    long start = System.nanoTime();
    List<ResultDigest> results = new ArrayList<>();
    for (String statement : execution.body()) {
      results.add(digest(statement, new Answer.Statement(results.size()), selection));
    }
    wire.execute(Execution.FIRE_DEFERRED);
    Duration took = Duration.ofNanos(System.nanoTime() - start);

    // The locks come first, since any other query would add its own.
    List<List<String>> locks = rows(LOCKS);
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
    for (List<String> table : rows(WRITTEN.formatted(String.join(", ", relations)))) {
      Answer.Table source = new Answer.Table(table.getFirst());
      long changed = Long.parseLong(table.get(1));
      ResultDigest rows = NO_ROWS;
      if (changed > 0 && Long.parseLong(table.getLast()) <= MAX_SCANNED_BYTES) {
        wire.execute("SAVEPOINT stored");
        try {
          rows = digest(STORED.formatted(source.name()), source, selection);
        } catch (SQLException _) {
          // The role may write a table that it cannot read. Only the count is compared then.
          wire.execute("ROLLBACK TO stored");
        }
      }
      parts.add(part(source, changed, rows));
    }
    return parts;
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

  /** Types are compared by name, since each database gives its own types other OIDs. */
  private Part part(Answer.Source source, long count, ResultDigest digest) throws SQLException {
    List<String> types = new ArrayList<>();
    for (ResultDigest.Column column : digest.columns()) {
      String name = typeNames.get(column.type());
      if (name == null) {
        name =
            wire.column(
                    "SELECT pg_catalog.format_type(%s, NULL)"
                        .formatted(Integer.toUnsignedString(column.type())))
                .getFirst();
        typeNames.put(column.type(), name);
      }
      types.add(name);
    }
    return new Part(source, count, digest, types);
  }

  private List<List<String>> rows(String query) throws SQLException {
    List<Rows> results = new ArrayList<>();
    wire.execute(query, results);
    return results.getFirst().values();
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
