package io.pgtrial.traffic.log;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts one file's lines together into entries, and passes those on in the order in which they
 * began. The lines of several sources may be mixed, so an entry waits for its source's next one.
 */
final class Entries {
  /** An entry is taken to be whole once this many lines of other sources have followed it. */
  private static final int MAX_WAIT_LINES = 10_000;

  private static final long MAX_WAITING_CHARACTERS = Line.MAX_KEPT + (4L << 20);

  private static final class Waiting {
    final Line first;
    final Draft draft;
    long lastLine;
    long characters;
    boolean isOpen = true;

    Waiting(Line first, Draft draft) {
      this.first = first.withText("");
      this.draft = draft;
    }
  }

  private record Whole(Entry entry) implements Draft {
    @Override
    public boolean take(Line line) {
      return false;
    }
  }

  private final Consumer<Entry> entries;
  private final LongConsumer linesNotUnderstood;
  private final Prefixes prefixes = new Prefixes();
  private final Deque<Waiting> queue = new ArrayDeque<>();
  private final Map<String, Waiting> openBySource = new HashMap<>();
  private @Nullable Waiting latest;
  private long waitingCharacters;
  private long lines;
  private boolean isWhole = true;

  Entries(Consumer<Entry> entries, LongConsumer linesNotUnderstood) {
    this.entries = entries;
    this.linesNotUnderstood = linesNotUnderstood;
  }

  /** Whether the line is the inside of a CSV field, which may look like anything. */
  boolean continuesInQuotes(Line line) {
    Waiting open = openBySource.get(line.source());
    return open != null
        && open.first.depth() == line.depth()
        && open.draft instanceof CsvEntry csv
        && csv.isInQuotes();
  }

  void read(Line line) {
    Waiting open = openBySource.get(line.source());
    if (open == null
        && line.source().isEmpty()
        && latest != null
        && latest.isOpen
        && line.text().startsWith("\t")) {
      // Some wrappers stand only before a message's first line.
      open = latest;
    }
    if (open != null && open.draft.take(line)) {
      grow(open, line);
    } else if (!line.text().isBlank()) {
      Draft draft = CsvEntry.begin(line);
      draft = draft != null ? draft : StderrEntry.begin(line, prefixes);
      if (draft != null) {
        begin(line, draft);
      } else {
        reject(line);
      }
    }
  }

  void add(Line line, Entry entry) {
    begin(line, new Whole(entry));
  }

  /** Counts a line that is no part of any entry. */
  void reject(Line line) {
    linesNotUnderstood.accept(line.number());
    lines++;
    Waiting open = openBySource.get(line.source());
    if (open != null) {
      open.draft.interrupt(line);
    }
  }

  /** Counts a line that begins an entry, of which too little is there. */
  void damaged(Line line) {
    isWhole = false;
    linesNotUnderstood.accept(line.number());
  }

  /** Passes on what still waits, and returns whether every entry was whole. */
  boolean finish(boolean lastLineEnded) {
    if (!lastLineEnded) {
      isWhole &= latest != null && latest.lastLine == lines && !latest.draft.endAbruptly();
    }
    while (!queue.isEmpty()) {
      release();
    }
    return isWhole;
  }

  private void begin(Line line, Draft draft) {
    Waiting waiting = new Waiting(line, draft);
    Waiting before = openBySource.put(line.source(), waiting);
    if (before != null) {
      before.isOpen = false;
    }
    queue.addLast(waiting);
    grow(waiting, line);
  }

  private void grow(Waiting waiting, Line line) {
    long more = Math.min(line.text().length(), Line.MAX_KEPT - waiting.characters);
    waiting.characters += more;
    waitingCharacters += more;
    waiting.lastLine = ++lines;
    latest = waiting;
    while (queue.size() > 1
        && (!queue.getFirst().isOpen
            || lines - queue.getFirst().lastLine > MAX_WAIT_LINES
            || waitingCharacters > MAX_WAITING_CHARACTERS)) {
      release();
    }
  }

  private void release() {
    Waiting first = queue.removeFirst();
    first.isOpen = false;
    openBySource.remove(first.first.source(), first);
    waitingCharacters -= first.characters;
    Entry entry = first.draft.entry();
    if (entry == null) {
      damaged(first.first);
      return;
    }
    isWhole &= !(first.draft instanceof CsvEntry && entry.flaw() == Flaw.CUT);
    entries.accept(entry);
  }
}
