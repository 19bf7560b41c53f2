package io.pgtrial.traffic.trace;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds where pg_dump took its snapshots, and so where a replay starts and in which database. */
final class Snapshots {
  private static final int MAX_DATABASES = 10_000;
  private static final int MAX_STEPS_AROUND_A_SNAPSHOT = 10_000;

  /** A log gives its times in whole milliseconds. */
  private static final int PRECISION_MICROS = 1000;

  /**
   * Where a replay starts.
   *
   * @param database is empty if the log does not name any
   * @param position is that of the first step whose effects the dump lacks
   * @param location is the snapshot's place in the log, if the replay starts at one
   * @param otherCalls counts the calls to other databases
   */
  record Start(String database, int position, @Nullable String location, long otherCalls) {}

  private record Snapshot(String database, int position, String location, long callsBefore) {}

  private final Map<String, Long> calls = new HashMap<>();
  private final List<Snapshot> withData = new ArrayList<>();

  /** The snapshots of the dumps that have not yet read a table, by their sessions. */
  private final Map<Integer, Snapshot> taken = new HashMap<>();

  /**
   * For each dump that is about to take its snapshot, the first position that was still open at
   * each time since.
   */
  private final Map<Integer, NavigableMap<Long, Integer>> awaitsFirstQuery = new HashMap<>();

  /**
   * Takes note of a step. pg_dump's first query after it has set its isolation level takes the
   * snapshot as it begins, and is logged as it ends.
   *
   * @param ordered counts the steps of the transactions that have ended before this step
   */
  void see(Step step, boolean isOfADump, int ordered) {
    String database = step.call().origin().database();
    if (step.kind() == Step.Kind.WORK
        && (calls.size() < MAX_DATABASES || calls.containsKey(database))) {
      calls.merge(database, (long) step.calls(), Long::sum);
    }
    long micros = step.call().origin().micros();
    for (NavigableMap<Long, Integer> positions : awaitsFirstQuery.values()) {
      if (positions.size() < MAX_STEPS_AROUND_A_SNAPSHOT) {
        positions.putIfAbsent(micros, ordered);
      }
    }
    if (!isOfADump) {
      return;
    }
    if (step.sql().startsWith("SET TRANSACTION ISOLATION LEVEL")) {
      awaitsFirstQuery.put(step.session(), new TreeMap<>());
    } else if (step.sql().startsWith("SET TRANSACTION SNAPSHOT")) {
      // A worker of a parallel dump shares its leader's snapshot, which it shows to have data.
      awaitsFirstQuery.remove(step.session());
      withData.addAll(taken.values());
      taken.clear();
    } else if (step.verb().equals("select") && awaitsFirstQuery.containsKey(step.session())) {
      Map.Entry<Long, Integer> first =
          requireNonNull(awaitsFirstQuery.remove(step.session()))
              .ceilingEntry(micros - (long) (1000 * step.call().millis()) - PRECISION_MICROS);
      taken.put(
          step.session(),
          new Snapshot(
              database,
              first == null ? ordered : first.getValue(),
              step.location(),
              calls.getOrDefault(database, 0L)));
    } else if (step.verb().equals("copy") || step.sql().contains("_pg_dump_cursor")) {
      Optional.ofNullable(taken.remove(step.session())).ifPresent(withData::add);
    }
  }

  /**
   * Of several dumps, the user's is taken to be the last one that leaves most of the traffic to be
   * replayed. A dump that no traffic follows is no start.
   */
  Start start(Optional<String> wanted) {
    String database =
        wanted
            .or(
                () ->
                    busiest(
                        name -> withData.stream().anyMatch(each -> each.database().equals(name))))
            .or(() -> busiest(_ -> true))
            .orElse("");
    long own = calls.getOrDefault(database, 0L) + (database.isEmpty() ? 0 : callsTo(""));
    long others = calls.values().stream().mapToLong(Long::longValue).sum() - own;
    List<Snapshot> usable =
        withData.stream()
            .filter(each -> each.database().isEmpty() || each.database().equals(database))
            .filter(each -> callsAfter(each) > 0)
            .toList();
    return usable.reversed().stream()
        .filter(each -> 2 * callsAfter(each) >= callsAfter(usable.getFirst()))
        .findFirst()
        .map(each -> new Start(database, each.position(), each.location(), others))
        .orElse(new Start(database, 0, null, others));
  }

  private long callsAfter(Snapshot snapshot) {
    return callsTo(snapshot.database()) - snapshot.callsBefore();
  }

  private long callsTo(String database) {
    return calls.getOrDefault(database, 0L);
  }

  private Optional<String> busiest(Predicate<String> among) {
    return calls.entrySet().stream()
        .filter(entry -> !entry.getKey().isEmpty() && among.test(entry.getKey()))
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }
}
