package io.pgtrial.traffic.log;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Holds events in the order in which they ended, until later entries cannot change the first of
 * them or too many are waiting.
 */
final class Outbox {
  private static final int MAX_EVENTS = 20_000;
  private static final long MAX_CHARACTERS = 8 << 20;
  private static final long MICROS = 1_000_000;

  /** A client's failed statement, and the second in which it failed. */
  private record Failed(int sqlHash, long second) {}

  private final Consumer<LogEvent> events;

  /** Holds each {@link Execution}, and each {@link End}. */
  private final SequencedSet<Object> queue = new LinkedHashSet<>();

  /** The calls that have run for so long that they wait outside the queue for their end. */
  private final Set<Execution> longRunning = new LinkedHashSet<>();

  private final SequencedSet<Failed> failures = new LinkedHashSet<>();
  private long characters;
  private long longRunningCharacters;

  /** Wraps an event so that two equal ones are both kept. */
  private static final class End {
    final LogEvent event;

    End(LogEvent event) {
      this.event = event;
    }
  }

  Outbox(Consumer<LogEvent> events) {
    this.events = events;
  }

  void add(Execution call) {
    queue.addLast(call);
    characters += call.size;
  }

  void add(LogEvent.Disconnected end) {
    queue.addLast(new End(end));
  }

  /** Takes a call out so that it can be changed. Returns false if it has been passed on. */
  boolean takeBack(Execution call) {
    if (queue.remove(call)) {
      characters -= call.size;
      return true;
    }
    return takeLongRunning(call);
  }

  /** Notes that nothing more will be told of a call. */
  void settle(Execution call) {
    call.isSettled = true;
    if (takeLongRunning(call)) {
      add(call);
    }
  }

  /** Notes a client's failure, which its parallel workers may have logged too. */
  void clientFailed(String sql, long micros) {
    failures.addLast(new Failed(sql.hashCode(), micros / MICROS));
    if (failures.size() > MAX_EVENTS) {
      failures.removeFirst();
    }
  }

  /**
   * Passes on what is ready.
   *
   * @param endsAreLogged says whether a running call will have an entry when it ends
   */
  void release(boolean endsAreLogged) {
    while (!queue.isEmpty()) {
      boolean isFull =
          queue.size() > MAX_EVENTS || (characters > MAX_CHARACTERS && queue.size() > 1);
      if (queue.getFirst() instanceof Execution call) {
        if (!isFull && (!call.isSettled || call.mayBeOfAWorker || call.mayHaveCutValues())) {
          return;
        }
        if (endsAreLogged
            && call.isRunning
            && !call.isSettled
            && longRunningCharacters + call.size <= MAX_CHARACTERS
            && longRunning.size() < MAX_EVENTS) {
          takeBack(call);
          longRunning.add(call);
          longRunningCharacters += call.size;
          continue;
        }
      }
      releaseFirst();
    }
  }

  void finish() {
    longRunning.forEach(this::add);
    longRunning.clear();
    longRunningCharacters = 0;
    while (!queue.isEmpty()) {
      releaseFirst();
    }
  }

  private boolean takeLongRunning(Execution call) {
    boolean wasThere = !longRunning.isEmpty() && longRunning.remove(call);
    longRunningCharacters -= wasThere ? call.size : 0;
    return wasThere;
  }

  private void releaseFirst() {
    Object first = queue.removeFirst();
    if (first instanceof Execution call) {
      characters -= call.size;
      if (!call.mayBeOfAWorker || !hasAClientFailedAlike(call)) {
        events.accept(call.event());
      }
      call.forget();
    } else {
      events.accept(((End) first).event);
    }
  }

  private boolean hasAClientFailedAlike(Execution call) {
    long second = call.origin.micros() / MICROS;
    for (long near = second - 1; near <= second + 1; near++) {
      if (failures.contains(new Failed(call.sql.hashCode(), near))) {
        return true;
      }
    }
    return false;
  }
}
