package io.pgtrial.traffic.log;

import io.pgtrial.traffic.log.LogEvent.Failure;
import io.pgtrial.traffic.log.LogEvent.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows each session through the entries, and makes one event of all that tell of one call. */
final class Calls {
  private static final int MAX_SESSIONS = 50_000;
  private static final long MAX_PREPARED_CHARACTERS = Line.MAX_KEPT;
  private static final String VALUES = "arameters: ";

  private static final Pattern AUTHORIZED =
      Pattern.compile(
          "connection authorized: user=(.*?) database=(.*?)(?: application_name=.*| SSL .*| GSS .*)?",
          Pattern.DOTALL);
  private static final Pattern SETTING =
      Pattern.compile("parameter \"(log_\\w+)\" (?:changed to \"(.*)\"|removed from .*)");

  /** Matches the line of an error's context that has values. The group is set for a bad value. */
  private static final Pattern PORTAL =
      Pattern.compile("(?m)^(?:unnamed portal|portal \".*?\") (?:with parameters: |(parameter ))");

  /** What is known of one connection. */
  private static final class Session {
    String user = "";
    String database = "";

    @Nullable Execution last;

    /** The statement that has been parsed or bound, and not yet executed. */
    @Nullable Execution prepared;

    double preparationMillis;
    boolean isFetching;
    boolean hasCommitted;
  }

  private final Outbox outbox;
  private final Doubts doubts;
  private final Parameters values = new Parameters();
  private final Parameters valuesOfErrors = new Parameters();

  /** The sessions, from the least recently heard of to the most. */
  private final SequencedMap<String, Session> sessions = new LinkedHashMap<>(16, 0.75f, true);

  private String file = "";
  private boolean clientsAreNamed;
  private long preparedCharacters;

  /** The number of started calls whose end was logged, less ten for each whose end was not. */
  private long loggedEnds;

  Calls(Consumer<LogEvent> events, Doubts doubts) {
    this.outbox = new Outbox(events);
    this.doubts = doubts;
  }

  /**
   * Takes in an entry, and returns false if it seems to tell of a call and cannot be understood.
   */
  boolean read(String name, Entry entry) {
    file = name;
    boolean isUnderstood = true;
    switch (entry.severity()) {
      case "LOG" -> {
        Message message = Message.of(entry.texts().message());
        if (message == null) {
          readNews(entry);
          isUnderstood = !Message.seemsToBeOne(entry.texts().message());
        } else if (mayBeOfAClient(entry)) {
          readStep(entry, message);
        }
      }
      case "ERROR", "FATAL", "PANIC" -> {
        if (mayBeOfAClient(entry)) {
          readError(entry);
        }
      }
      default -> {}
    }
    outbox.release(loggedEnds > 0);
    return isUnderstood;
  }

  void finish() {
    outbox.finish();
  }

  private static boolean mayBeOfAClient(Entry entry) {
    return entry.sender().type().isEmpty() || entry.sender().type().equals("client backend");
  }

  private void readNews(Entry entry) {
    String text = entry.texts().message();
    String id = entry.sender().session();
    if (text.startsWith("connection received: ")
        || text.startsWith("disconnection: ")
        || text.startsWith("unexpected EOF on client connection")) {
      end(id, entry);
    } else if (text.startsWith("connection authorized: ")) {
      end(id, entry);
      Session session = sessionOf(entry);
      Matcher names = AUTHORIZED.matcher(text);
      if (names.matches()) {
        session.user = names.group(1);
        session.database = names.group(2);
      }
    } else if (text.equals("database system is ready to accept connections")) {
      List.copyOf(sessions.keySet()).forEach(each -> end(each, entry));
    } else if (text.startsWith("parameter \"log_")) {
      Matcher setting = SETTING.matcher(text);
      if (setting.matches()) {
        String value = setting.group(2) == null ? "-1" : setting.group(2);
        doubts.settingChanged(setting.group(1), value);
        if (setting.group(1).equals("log_parameter_max_length")) {
          values.limitChanged(value);
        }
      }
    }
  }

  private void readStep(Entry entry, Message message) {
    Session session = sessionOf(entry);
    clientsAreNamed = !entry.sender().user().isEmpty();
    Execution last = session.last;
    if (last != null) {
      last.mayBeOfAWorker = false;
    }
    switch (message.step()) {
      case PARSE, BIND -> {
        settleLast(session);
        session.preparationMillis += message.millis();
        prepare(session, execution(entry, session, message));
        doubts.stepTook(message.millis());
      }
      case EXECUTE, FAST_PATH -> {
        Execution call = execution(entry, session, message);
        call.millis = session.preparationMillis + Math.max(0, message.millis());
        call.isRunning = !message.hasEnded();
        begin(session, call);
        session.hasCommitted = doubts.called(entry, message, session.hasCommitted);
      }
      case FETCH -> {
        session.isFetching = !message.hasEnded();
        if (last != null && !last.isSettled && last.has(message.sql())) {
          last.millis += Math.max(0, message.millis());
        } else {
          settleLast(session);
        }
      }
      case UNNAMED -> readDuration(entry, session, message.millis());
    }
  }

  private void readDuration(Entry entry, Session session, double millis) {
    Execution last = session.last;
    if (session.isFetching) {
      session.isFetching = false;
      if (last != null && !last.isSettled) {
        last.millis += millis;
      }
    } else if (last != null && last.isRunning && !last.isSettled) {
      loggedEnds++;
      last.isRunning = false;
      if (outbox.takeBack(last)) {
        last.millis += millis;
        last.origin = endedAt(last.origin, entry);
        outbox.add(last);
      }
    } else {
      // Under log_duration, this is all that is logged of a parse or a bind.
      settleLast(session);
      session.preparationMillis += millis;
      doubts.durationWithoutAStatement();
    }
  }

  private void readError(Entry entry) {
    boolean endsSession = !entry.severity().equals("ERROR");
    boolean hasStatement = !entry.texts().statement().isEmpty() || entry.flaw() == Flaw.TOO_LONG;
    Session known = sessions.get(entry.sender().session());
    if (known == null
        && (!hasStatement
            || (clientsAreNamed && entry.sender().user().isEmpty())
            || entry.texts().message().startsWith("terminating background worker"))) {
      return;
    }
    Session session = sessionOf(entry);
    if (hasStatement || !endsSession) {
      fail(entry, session, known == null);
    }
    if (endsSession) {
      end(entry.sender().session(), entry);
    }
  }

  private void fail(Entry entry, Session session, boolean isFirstSign) {
    Entry.Texts texts = entry.texts();
    Matcher portal = PORTAL.matcher(texts.context());
    boolean hasValues = portal.find();
    boolean isBeforeExecution =
        (hasValues && portal.group(1) != null)
            || entry.activity().equals("PARSE")
            || entry.activity().equals("BIND");
    Execution last = session.last;
    Execution call;
    if (last != null && !isBeforeExecution && isOfLastCall(session, last, entry)) {
      call =
          outbox.takeBack(last)
              ? last
              : new Execution(origin(entry, session), "", null, Flaw.LATE_ERROR);
      call.origin = endedAt(call.origin, entry);
      last.isRunning = false;
    } else {
      call = unloggedCall(entry, session, hasValues);
    }
    if (hasValues && call.values.isEmpty()) {
      call.readValues(valuesOfErrors, texts.context(), portal.end());
    }
    call.failure = new Failure(entry.sqlState(), texts.message());
    call.mayBeOfAWorker =
        isFirstSign
            && entry.sender().type().isEmpty()
            && entry.sender().user().isEmpty()
            && !hasValues
            && !texts.context().endsWith("parallel worker");
    if (!call.mayBeOfAWorker) {
      outbox.clientFailed(call.sql, entry.micros());
    }
    begin(session, call);
    call.isSettled = true;
  }

  /**
   * Whether an error is that of the session's last call. In the extended protocol, the commit of a
   * lone statement comes after its duration, and fails without naming it.
   */
  private static boolean isOfLastCall(Session session, Execution last, Entry error) {
    String statement = error.texts().statement();
    if (last.isSettled) {
      return false;
    }
    return statement.isEmpty()
        ? last.isRunning || (last.prepared != null && error.flaw() == null)
        : (last.isRunning || session.isFetching) && last.has(statement);
  }

  /** Returns the call of which only the error, and perhaps the parse and the bind, were logged. */
  private Execution unloggedCall(Entry entry, Session session, boolean isExtended) {
    String sql = entry.texts().statement();
    Execution call = session.prepared;
    if (call == null || !(sql.isEmpty() || sql.equals(call.sql))) {
      call =
          new Execution(
              origin(entry, session),
              sql,
              isExtended || (sql.length() <= Line.MAX_TEXT && Parameters.neededBy(sql) > 0)
                  ? ""
                  : null,
              entry.flaw() == null && sql.isEmpty() ? Flaw.NO_TEXT : entry.flaw());
    }
    prepare(session, null);
    call.origin = origin(entry, session);
    call.millis = session.preparationMillis;
    return call;
  }

  private Execution execution(Entry entry, Session session, Message message) {
    Execution call =
        new Execution(
            origin(entry, session),
            message.sql(),
            message.prepared(),
            message.step() == Message.Step.FAST_PATH ? Flaw.FAST_PATH : entry.flaw());
    String detail = entry.texts().detail();
    if (message.prepared() != null && detail.startsWith(VALUES, 1)) {
      call.readValues(values, detail, 1 + VALUES.length());
    }
    return call;
  }

  private void begin(Session session, Execution call) {
    if (session.last != null) {
      session.last.mayBeOfAWorker = false;
    }
    settleLast(session);
    prepare(session, null);
    session.preparationMillis = 0;
    session.isFetching = false;
    session.last = call;
    outbox.add(call);
  }

  private void prepare(Session session, @Nullable Execution call) {
    preparedCharacters -= session.prepared == null ? 0 : session.prepared.size;
    session.prepared =
        call == null || preparedCharacters + call.size > MAX_PREPARED_CHARACTERS ? null : call;
    preparedCharacters += session.prepared == null ? 0 : session.prepared.size;
  }

  private void settleLast(Session session) {
    Execution last = session.last;
    if (last != null && !last.isSettled) {
      loggedEnds -= last.isRunning ? 10 : 0;
      outbox.settle(last);
    }
  }

  private void end(String id, Entry entry) {
    Session session = sessions.remove(id);
    if (session == null) {
      return;
    }
    settleLast(session);
    prepare(session, null);
    Execution last = session.last;
    if (last != null) {
      last.mayBeOfAWorker &= !entry.severity().equals("LOG");
      if (!last.mayBeOfAWorker) {
        Origin origin = last.origin;
        outbox.add(
            new LogEvent.Disconnected(
                new Origin(id, origin.user(), origin.database(), entry.micros(), location(entry))));
      }
    }
  }

  private Session sessionOf(Entry entry) {
    Session session = sessions.computeIfAbsent(entry.sender().session(), _ -> new Session());
    if (sessions.size() > MAX_SESSIONS) {
      Session oldest = sessions.pollFirstEntry().getValue();
      settleLast(oldest);
      prepare(oldest, null);
    }
    return session;
  }

  private Origin origin(Entry entry, Session session) {
    Entry.Sender sender = entry.sender();
    return new Origin(
        sender.session(),
        session.user.isEmpty() ? sender.user() : session.user,
        session.database.isEmpty() ? sender.database() : session.database,
        entry.micros(),
        location(entry));
  }

  private static Origin endedAt(Origin start, Entry end) {
    return new Origin(
        start.session(), start.user(), start.database(), end.micros(), start.location());
  }

  private String location(Entry entry) {
    return file + ":" + entry.line();
  }
}
