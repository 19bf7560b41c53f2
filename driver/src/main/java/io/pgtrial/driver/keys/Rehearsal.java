package io.pgtrial.driver.keys;

import static java.util.stream.Collectors.toSet;

import io.pgtrial.driver.jdbc.Errors;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.driver.replay.PlainReads;
import io.pgtrial.driver.replay.ReplayedServer;
import io.pgtrial.driver.replay.ReplayedSession;
import io.pgtrial.driver.replay.StoredRows;
import io.pgtrial.sql.Token;
import io.pgtrial.traffic.trace.Step;
import io.pgtrial.traffic.trace.Trace;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Replays a trace's writes on a database that is then thrown away, to see which steps draw keys.
 * The foreign keys are dropped first, so that a key with the wrong value stops no later insert.
 */
final class Rehearsal {
  /** The keys of later steps are left to the server. */
  private static final int MAX_DRAWS = 300_000;

  /** A sequence that moves further in one step was set, or filled a table in bulk. */
  private static final int MAX_DRAWS_OF_A_STEP = 20_000;

  private static final String DROP_FOREIGN_KEYS =
      """
      SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)
      FROM pg_constraint JOIN pg_class c ON c.oid = conrelid
      WHERE contype = 'f' AND conparentid = 0 AND pg_has_role(relowner, 'USAGE')
      """;

  final List<Draw> draws = new ArrayList<>();

  /** The values that statements put into a key's column themselves. */
  final Map<Key, Set<String>> explicit = new HashMap<>();

  /** Whether a write failed or found no row, which the right keys might change. */
  boolean wentAstray;

  private final KeyCatalog catalog;
  private final ReplayedServer server;
  private final List<Key> sequences;
  private final Map<Key, Long> lastValues = new HashMap<>();
  private final String lastValuesQuery;
  private int firstDrawOfTransaction;
  private int explicitValues;

  Rehearsal(KeyCatalog catalog, ReplayedServer server) throws SQLException {
    this.catalog = catalog;
    this.server = server;
    sequences = catalog.keys().stream().filter(Key::isSequence).toList();
    sequences.forEach(key -> lastValues.put(key, key.next() - key.increment()));
    List<String> oids = new ArrayList<>();
    for (Key key : sequences) {
      server.owner().execute("ALTER SEQUENCE " + key.name() + " CACHE 1");
      oids.addAll(server.owner().column("SELECT " + Token.literal(key.name()) + "::regclass::oid"));
    }
    lastValuesQuery =
        "SELECT pg_sequence_last_value(seqrelid) FROM unnest('{%s}'::oid[]) WITH ORDINALITY AS wanted (id, place) LEFT JOIN pg_sequence ON seqrelid = id ORDER BY place"
            .formatted(String.join(",", oids));
  }

  /**
   * Runs the trace with the keys that are known so far, and tells the consumer of each position.
   */
  void run(Trace trace, IntConsumer progress) throws IOException, SQLException {
    for (String drop : server.owner().column(DROP_FOREIGN_KEYS)) {
      server.owner().execute(drop);
    }
    StoredRows.watch(server.owner());
    PlainReads reads = new PlainReads(server.owner());
    try (ForcedKeys keys = new ForcedKeys(trace)) {
      KeyForcer forcer = new KeyForcer(server.owner(), keys);
      trace.<SQLException>forEach(
          (position, step) -> {
            if (draws.size() < MAX_DRAWS && (step.failedInProduction() || !reads.include(step))) {
              rehearse(position, step, keys, forcer);
            }
            server.finish(step, trace.endsItsSession(position, step));
            progress.accept(position);
          });
    }
  }

  private void rehearse(int position, Step step, ForcedKeys keys, KeyForcer forcer)
      throws IOException, SQLException {
    ReplayedSession session = server.sessionOf(step);
    boolean worked = false;
    boolean wasAborted = session.wire().isAborted();
    if (step.kind() == Step.Kind.UNREADABLE) {
      session.skip(step);
    } else {
      List<StoredRows.Row> rows = new ArrayList<>();
      session.onNotice(text -> StoredRows.in(text).ifPresent(rows::add));
      List<ForcedKeys.Forced> forced = keys.at(position);
      forcer.before(forced, session.wire());
      worked = session.sendLearningTypes(step, null).worked() && !step.failedInProduction();
      forcer.after(forced, session.wire());
      Map<Key, List<String>> given = new HashMap<>();
      forced.forEach(each -> given.put(keys.keys.get(each.key()).key(), each.values()));
      if (step.kind() == Step.Kind.WORK || !rows.isEmpty()) {
        wentAstray |= !step.failedInProduction() && (!worked || rows.isEmpty());
        rows.removeIf(row -> !row.isNew() || step.failedInProduction());
        observe(position, step, rows, given);
      }
    }
    if (!session.wire().inTransaction()) {
      for (Draw draw : draws.subList(firstDrawOfTransaction, draws.size())) {
        draw.lastOfTransaction = position;
        draw.isCommitted = worked && !wasAborted && step.kind() != Step.Kind.CONTROL;
      }
      firstDrawOfTransaction = draws.size();
    }
  }

  private void observe(
      int position, Step step, List<StoredRows.Row> rows, Map<Key, List<String>> given)
      throws SQLException {
    Map<Key, List<String>> drawn = drawnFromSequences(server.owner(), given);
    Set<String> sent =
        rows.isEmpty()
            ? Set.of()
            : new StatementValues(step)
                .values.stream().map(StatementValues.Value::text).collect(toSet());
    Map<Key, Map<String, StoredRows.Row>> rowOfValue = new HashMap<>();
    Set<String> uuids = new HashSet<>();
    for (StoredRows.Row row : rows) {
      for (Map.Entry<String, @Nullable String> cell : row.values().entrySet()) {
        String value = cell.getValue();
        Key key =
            value == null
                ? null
                : keyOf(new Key.Column(row.table(), cell.getKey()), value, drawn, sent);
        if (key == null || value == null) {
          continue;
        }
        if (key.isSequence()
            ? drawn.getOrDefault(key, List.of()).contains(value)
            : !sent.contains(value) && uuids.add(value)) {
          rowOfValue.computeIfAbsent(key, _ -> new HashMap<>()).put(value, row);
          if (!key.isSequence()) {
            drawn.computeIfAbsent(key, _ -> new ArrayList<>()).add(value);
          }
        } else if (explicitValues++ < MAX_DRAWS) {
          explicit.computeIfAbsent(key, _ -> new HashSet<>()).add(value);
        }
      }
    }
    drawn.forEach(
        (key, values) -> {
          for (String value : values) {
            StoredRows.Row row = rowOfValue.getOrDefault(key, Map.of()).get(value);
            draws.add(new Draw(key, position, step, row == null ? null : traitsOf(row, value)));
          }
        });
  }

  /** A unique column without a default is a sequence's if it got a value that was just drawn. */
  private @Nullable Key keyOf(
      Key.Column column, String value, Map<Key, List<String>> drawn, Set<String> sent) {
    if (catalog.mayTakeASequence(column) && !sent.contains(value)) {
      drawn.keySet().stream()
          .filter(key -> key.isSequence() && catalog.columnsOf(key).isEmpty())
          .filter(key -> drawn.getOrDefault(key, List.of()).contains(value))
          .findFirst()
          .ifPresent(key -> catalog.learn(column, key));
    }
    return catalog.generatorOf(column).orElse(null);
  }

  /** Returns the values that the last step drew. Some may have been given to it. */
  private Map<Key, List<String>> drawnFromSequences(Wire owner, Map<Key, List<String>> given)
      throws SQLException {
    Map<Key, List<String>> drawn = new LinkedHashMap<>();
    List<String> now;
    try {
      now = owner.column(lastValuesQuery);
    } catch (SQLException e) {
      if (Errors.isLossOfServer(e)) {
        throw e;
      }
      // The step's transaction has locked a sequence, as TRUNCATE can.
      return drawn;
    }
    for (int index = 0; index < now.size(); index++) {
      Key key = sequences.get(index);
      List<String> own = given.getOrDefault(key, List.of());
      long before =
          own.isEmpty()
              ? lastValues.getOrDefault(key, 0L)
              : Long.parseLong(own.getFirst()) - key.increment();
      long after = now.get(index).isEmpty() ? before : Long.parseLong(now.get(index));
      lastValues.put(key, after);
      long count = (after - before) / key.increment();
      for (int draw = 0; draw < count && count <= MAX_DRAWS_OF_A_STEP; draw++) {
        drawn
            .computeIfAbsent(key, _ -> new ArrayList<>())
            .add(draw < own.size() ? own.get(draw) : "" + (before + (draw + 1) * key.increment()));
      }
    }
    return drawn;
  }

  private static Traits traitsOf(StoredRows.Row row, String key) {
    Traits traits = new Traits();
    row.values()
        .forEach(
            (column, value) -> {
              if (value != null && !value.equals(key)) {
                traits.add(column, value);
              }
            });
    return traits;
  }
}
