package io.pgtrial.traffic.trace;

import io.pgtrial.api.Json;
import io.pgtrial.traffic.log.LogEvent;
import io.pgtrial.traffic.log.LogReader;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/** Makes a trace of a log, in memory that does not grow with the log's length. */
public final class TraceWriter {
  /** A log need not show the ends of sessions, so the longest silent one is taken to have ended. */
  private static final int MAX_OPEN_SESSIONS = 20_000;

  private static final String ALL_STEPS = "all";

  private final StepFile steps;
  private final DataOutputStream order;
  private final Shapes shapes = new Shapes();
  private final Snapshots snapshots = new Snapshots();

  /** The open sessions, from the least recently used to the most. */
  private final SequencedMap<String, LoggedSession> sessions = new LinkedHashMap<>();

  private int sessionCount;
  private int logged;
  private int ordered;

  private TraceWriter(StepFile steps, DataOutputStream order) {
    this.steps = steps;
    this.order = order;
  }

  /**
   * Reads the log's files, the earliest first, and writes their trace into an empty folder that
   * only its owner can read.
   *
   * @param database is the one whose statements are kept. The default is the one that the log shows
   *     being dumped, or else the busiest
   * @param mostStatements is how many shapes get a verdict of their own. The rest share one
   */
  public static Trace write(
      List<Path> logs, Optional<String> database, int mostStatements, Path folder)
      throws IOException {
    TraceWriter writer;
    List<String> doubts;
    try (StepFile steps = new StepFile(folder.resolve(Trace.STEPS));
        DataOutputStream order = StepFile.newOrder(folder.resolve(ALL_STEPS))) {
      writer = new TraceWriter(steps, order);
      doubts = writer.read(logs);
    } catch (UncheckedIOException e) {
      throw new IOException("the trace cannot be written: " + e.getMessage(), e);
    }
    Selection selection =
        new Selection(writer.snapshots.start(database), writer.shapes.names(), writer.sessionCount);
    try (DataOutputStream order = StepFile.newOrder(folder.resolve(Trace.ORDER))) {
      StepFile.<IOException>read(
          folder.resolve(Trace.STEPS),
          folder.resolve(ALL_STEPS),
          (position, address, step) -> {
            if (selection.keeps(position, step)) {
              address.writeTo(order);
            }
          });
    }
    Files.delete(folder.resolve(ALL_STEPS));
    Trace.Summary summary = selection.summary(mostStatements, doubts);
    Files.writeString(folder.resolve(Trace.SUMMARY), Json.write(summary));
    return new Trace(folder, summary);
  }

  /** Returns the reasons to doubt that the log is whole. */
  private List<String> read(List<Path> logs) throws IOException {
    List<String> doubts = new ArrayList<>();
    LogReader reader = new LogReader(this::add);
    for (Path log : LogOrder.of(logs)) {
      String name = String.valueOf(log.getFileName());
      try (InputStream content = Files.newInputStream(log)) {
        if (!reader.read(
            logs.stream().filter(other -> other.endsWith(name)).count() > 1 ? log.toString() : name,
            content)) {
          doubts.add(name + " ends in the middle of an entry, or has one that is damaged.");
        }
      } catch (IOException e) {
        throw new IOException("the log " + name + " cannot be read: " + e.getMessage(), e);
      }
    }
    reader.finish();
    while (!sessions.isEmpty()) {
      end(sessions.pollFirstEntry().getValue());
    }
    reader.notUnderstood().ifPresent(doubts::add);
    reader.doubt().ifPresent(doubts::add);
    return doubts;
  }

  private void add(LogEvent event) {
    try {
      LoggedSession session = sessionOf(event.origin());
      switch (event) {
        case LogEvent.Call call -> add(session, session.read(call, logged++, shapes));
        case LogEvent.Unreadable call ->
            add(
                session,
                session.unreadable(
                    new LogEvent.Call(
                        call.origin(),
                        "",
                        null,
                        List.of(),
                        call.millis(),
                        call.failed() ? new LogEvent.Failure("", "") : null),
                    logged++,
                    call.reason()));
        case LogEvent.Disconnected _ -> {
          sessions.remove(event.origin().session());
          end(session);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void add(LoggedSession session, Step step) throws IOException {
    snapshots.see(step, session.isADump(), ordered);
    session.pending.add(steps.add(step));
    if (!session.inTransaction()) {
      for (StepFile.Address address : session.pending) {
        address.writeTo(order);
      }
      ordered += session.pending.size();
      session.pending.clear();
    }
  }

  private void end(LoggedSession session) throws IOException {
    if (session.inTransaction()) {
      add(session, session.rollback(logged++));
    }
  }

  /** A process id that comes back with another user or database is a new session. */
  private LoggedSession sessionOf(LogEvent.Origin origin) throws IOException {
    LoggedSession session = sessions.remove(origin.session());
    if (session != null
        && (differ(session.origin.user(), origin.user())
            || differ(session.origin.database(), origin.database()))) {
      end(session);
      session = null;
    }
    if (session == null) {
      session = new LoggedSession(sessionCount++, origin);
    }
    sessions.putLast(origin.session(), session);
    if (sessions.size() > MAX_OPEN_SESSIONS) {
      end(sessions.pollFirstEntry().getValue());
    }
    return session;
  }

  private static boolean differ(String one, String other) {
    return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
  }
}
