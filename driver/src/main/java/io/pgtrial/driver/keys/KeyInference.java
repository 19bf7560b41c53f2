package io.pgtrial.driver.keys;

import io.pgtrial.api.Groups;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.driver.replay.ReplayedServer;
import io.pgtrial.traffic.trace.Step;
import io.pgtrial.traffic.trace.Trace;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Infers a trace's keys and stores them as its {@link ForcedKeys}. Call {@link #visit} with the
 * baseline's fresh data until it returns false.
 *
 * <p>A write that misses its row in one rehearsal fires no trigger, and so hides the keys that it
 * would draw. The rehearsal is repeated with the keys found so far, until it shows no new draws.
 */
public final class KeyInference {
  private static final int MAX_REHEARSALS = 4;

  private final Trace trace;
  private @Nullable KeyCatalog catalog;
  private @Nullable Rehearsal last;
  private int rehearsals;
  private int drawsBefore = -1;

  public KeyInference(Trace trace) {
    this.trace = trace;
  }

  /** Returns whether it has changed the data, and needs another visit. */
  public boolean visit(ReplayedServer server, IntConsumer progress)
      throws IOException, SQLException {
    if (catalog == null) {
      catalog = new KeyCatalog(server.owner());
    }
    ForcedKeys.write(
        trace, catalog, last == null ? List.of() : match(catalog, last, server.owner()));
    if (catalog.keys().isEmpty()
        || (last != null
            && (!last.wentAstray
                || last.draws.isEmpty()
                || last.draws.size() == drawsBefore
                || rehearsals == MAX_REHEARSALS))) {
      return false;
    }
    drawsBefore = last == null ? -1 : last.draws.size();
    rehearsals++;
    last = new Rehearsal(catalog, server);
    last.run(trace, progress);
    return true;
  }

  private List<Draw> match(KeyCatalog catalog, Rehearsal rehearsal, Wire owner)
      throws IOException, SQLException {
    List<Matcher> matchers = new ArrayList<>();
    for (List<Draw> draws :
        rehearsal.draws.stream().collect(Groups.by(draw -> draw.key)).values()) {
      Key key = draws.getFirst().key;
      Set<String> explicit = rehearsal.explicit.getOrDefault(key, Set.of());
      List<Key.Column> columns = catalog.columnsOf(key);
      matchers.add(
          key.isSequence()
              ? new SequenceMatcher(
                  key, draws, explicit, columns, trace.summary().snapshot() != null, owner)
              : new UuidMatcher(key, draws, explicit, columns.getFirst(), catalog.hasDefault(key)));
    }
    if (!matchers.isEmpty()) {
      collectMentions(catalog, matchers);
    }
    for (Matcher matcher : matchers) {
      matcher.match(owner);
    }
    return rehearsal.draws;
  }

  private void collectMentions(KeyCatalog catalog, List<Matcher> matchers) throws IOException {
    Ties seen = new Ties(catalog);
    trace.forEach(
        (position, step) -> {
          if (step.kind() == Step.Kind.WORK) {
            seen.see(position, step, new StatementValues(step));
          }
        });
    Map<Ties.Slot, Ties.Tie> ties = seen.decide(matchers);
    Set<Integer> shapes = Set.copyOf(ties.keySet().stream().map(Ties.Slot::shape).toList());
    trace.forEach(
        (position, step) -> {
          if (step.kind() == Step.Kind.WORK && shapes.contains(step.shape())) {
            mention(position, step, ties);
          }
        });
  }

  /** In a long statement, only the values near a key are taken to belong with it. */
  private static void mention(int position, Step step, Map<Ties.Slot, Ties.Tie> ties) {
    List<StatementValues.Value> values = new StatementValues(step).values;
    for (int index = 0; index < values.size(); index++) {
      Ties.Tie tie = ties.get(new Ties.Slot(step, values.get(index)));
      if (tie != null) {
        tie.matcher()
            .mention(
                values.get(index),
                tie.isDeclared(),
                position,
                step.session(),
                values.subList(Math.max(0, index - 12), Math.min(values.size(), index + 12)));
      }
    }
  }
}
