package io.pgtrial.traffic;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.LeftOut;
import io.pgtrial.plan.Query;
import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.ScriptError;
import io.pgtrial.sql.SqlScanner;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gathers the statements of logs by their shape, in bounded memory. */
public final class Capture {
  static final int MAX_STATEMENT_CHARACTERS = 64 << 10;

  private static final int MAX_SHAPES = 20_000;
  private static final int MAX_KEPT_CHARACTERS = 32 << 20;
  private static final int MAX_SESSIONS = 5000;
  private static final int MAX_LOG_NAME = 150;

  /** The queries' text is kept well below a plan's limit of 8 MiB, since escaping can double it. */
  private static final int MAX_PLAN_CHARACTERS = 3 << 20;

  private static final Pattern EXECUTION =
      Pattern.compile(
          "(?:duration: (\\d{1,12}\\.\\d+) ms(?:  |$))?(?:(statement|execute (?!fetch from )[^:\\n]*): )?");
  private static final Pattern PARAMETER =
      Pattern.compile("\\G(?:[Pp]arameters: |, )\\$(\\d+) = (NULL|'(?:[^']++|'')*+')");
  private static final Pattern INTROSPECTION =
      Pattern.compile("\\b(from|join) \\(?\\s*(pg_catalog \\. pg_(?!stat)|information_schema \\.)");

  /** Whoever turns the logging on or off sends this statement, and no application does. */
  private static final String RELOAD = "select pg_reload_conf ( )";

  private static final String OTHER_COMMANDS = "DDL, maintenance and other commands";
  private static final String SETTINGS = "SET and RESET, which go with the statements after them";
  private static final String TRANSACTIONS = "BEGIN, COMMIT and the like";
  private static final String DUMPS = "pg_dump's own statements";
  private static final String OTHER_DATABASES = "other databases";

  /** These calls are no work of the application's that a check could have tested. */
  private static final Set<String> NOT_IN_COVERAGE =
      Set.of(SETTINGS, TRANSACTIONS, DUMPS, OTHER_DATABASES);

  private static final Set<String> QUERIES =
      Set.of(
          "select", "with", "values", "table", "insert", "update", "delete", "merge", "call", "(");
  private static final Set<String> TRANSACTION_CONTROL =
      Set.of("begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release");
  private static final Set<String> CURSORS =
      Set.of("declare", "fetch", "move", "close", "prepare", "execute", "deallocate");

  /** The calls, and the time that the log gives for them. */
  public record Share(long calls, double millis) {
    Share plus(Share more) {
      return new Share(calls + more.calls, millis + more.millis);
    }
  }

  /**
   * The queries for a plan, and an account of the rest.
   *
   * @param leftOut by the reason, in words
   */
  public record Result(
      List<Query> queries, Share kept, Map<String, Share> leftOut, Set<String> databases) {

    /** The calls that were left out and so count against a gate's coverage. */
    public List<LeftOut> untested() {
      return leftOut.entrySet().stream()
          .filter(entry -> !NOT_IN_COVERAGE.contains(entry.getKey()))
          .map(entry -> new LeftOut(entry.getKey(), (double) entry.getValue().calls()))
          .toList();
    }
  }

  private final Optional<String> database;
  private final Map<String, Shape> shapes = new LinkedHashMap<>();
  private final Map<String, Share> leftOut = new TreeMap<>();
  private final Set<String> databases = new TreeSet<>();

  /** The logged sessions, from the least recently used to the most. */
  private final SequencedMap<String, Session> sessions = new LinkedHashMap<>();

  private long keptCharacters;
  private String logName = "";

  /**
   * If a database is given, the statements that the log attributes to other databases are left out.
   */
  public Capture(Optional<String> database) {
    this.database = database;
  }

  /** Returns false if some of the log was unreadable, or it ends in the middle of an entry. */
  public boolean read(String name, InputStream log) throws IOException {
    logName = Texts.cut(Texts.visible(name).replaceAll("\\s", " "), MAX_LOG_NAME);
    return LogReader.read(log, this::add);
  }

  /** Keeps at most so many shapes: those with the largest share of the time or of the calls. */
  public Result result(int most) {
    Map<String, Share> left = new TreeMap<>(leftOut);
    double allCalls =
        Math.max(1, shapes.values().stream().mapToDouble(shape -> (double) shape.calls).sum());
    double allMillis =
        Math.max(
            Double.MIN_NORMAL, shapes.values().stream().mapToDouble(shape -> shape.millis).sum());
    List<Query> queries = new ArrayList<>();
    Set<String> names = new HashSet<>();
    Share kept = new Share(0, 0);
    long characters = 0;
    for (Shape shape :
        shapes.values().stream()
            .sorted(
                comparing(
                    shape -> -Math.max((double) shape.calls / allCalls, shape.millis / allMillis)))
            .toList()) {
      Share share = new Share(shape.calls, shape.millis);
      if (!shape.hasSample()) {
        left.merge("statements whose values the log lacks or has cut short", share, Share::plus);
      } else if (queries.size() == most || characters > MAX_PLAN_CHARACTERS) {
        left.merge("the shapes after the first " + queries.size(), share, Share::plus);
      } else {
        String name = ShapeName.of(shape.key);
        Query query = shape.toQuery(names.add(name) ? name : name + "-" + queries.size());
        queries.add(query);
        characters += query.text().length() + query.values().toString().length();
        kept = kept.plus(share);
      }
    }
    return new Result(queries, kept, left, databases);
  }

  private void add(LogEntry entry) {
    Matcher start = EXECUTION.matcher(entry.message());
    if (!start.lookingAt() || start.end() == 0) {
      if (entry.message().startsWith("disconnection: ")) {
        sessions.remove(entry.session());
      }
      return;
    }
    Session session = sessionOf(entry);
    if (start.group(2) != null) {
      List<DoubleConsumer> statements =
          count(entry, entry.message().substring(start.end()), session);
      session.awaitsDuration =
          millis -> statements.forEach(each -> each.accept(millis / statements.size()));
    } else if (start.end() < entry.message().length()) {
      // This is the duration of a parse, a bind or a fetch, none of which is an execution.
      return;
    }
    if (start.group(1) != null && session.awaitsDuration != null) {
      session.awaitsDuration.accept(Double.parseDouble(start.group(1)));
      session.awaitsDuration = null;
    }
  }

  /** Counts each statement in the text, and returns a consumer for each one's duration. */
  private List<DoubleConsumer> count(LogEntry entry, String sql, Session session) {
    if (!entry.database().isEmpty()
        && database.filter(wanted -> !wanted.equals(entry.database())).isPresent()) {
      return List.of(leaveOut(OTHER_DATABASES));
    }
    if (sql.length() + entry.detail().length() > MAX_STATEMENT_CHARACTERS) {
      return List.of(leaveOut("statements of over " + (MAX_STATEMENT_CHARACTERS >> 10) + " kB"));
    }
    if (Stream.of(sql, entry.detail())
        .anyMatch(text -> text.indexOf('\uFFFD') >= 0 || text.indexOf('\0') >= 0)) {
      return List.of(leaveOut("statements that are not UTF-8"));
    }
    try {
      return Statement.allIn(sql).stream()
          .map(statement -> count(statement, entry, session))
          .toList();
    } catch (ScriptError _) {
      return List.of(leaveOut("statements that are cut short"));
    }
  }

  private DoubleConsumer count(Statement statement, LogEntry entry, Session session) {
    List<String> tokens = statement.tokens();
    String verb = tokens.getFirst();
    if (session.apply(
        tokens,
        tokens.contains("set_config")
            ? statement.bound(parameters(entry)).orElse(statement)
            : statement)) {
      return leaveOut(SETTINGS);
    }
    String key = Statement.shape(tokens);
    if (session.mayBeADump && DumpStatements.include(key)) {
      return leaveOut(DUMPS);
    }
    if (!QUERIES.contains(verb)) {
      return leaveOut(
          TRANSACTION_CONTROL.contains(verb)
              ? TRANSACTIONS
              : CURSORS.contains(verb)
                  ? "cursors, and PREPARE and EXECUTE"
                  : verb.equals("copy") ? "COPY" : OTHER_COMMANDS);
    }
    Shape shape = shapes.get(key);
    if (shape == null) {
      if (key.equals(RELOAD)) {
        return leaveOut(OTHER_COMMANDS);
      }
      if (INTROSPECTION.matcher(key).find()) {
        return leaveOut("tools' queries on the catalogs");
      }
      if (tokens.contains("\\") || tokens.contains("$")) {
        return leaveOut("statements that are not valid SQL");
      }
      if (shapes.size() == MAX_SHAPES || keptCharacters > MAX_KEPT_CHARACTERS) {
        return leaveOut("the shapes that came after the first " + shapes.size());
      }
      shape = new Shape(key);
      shapes.put(key, shape);
      keptCharacters += key.length();
    }
    Shape counted = shape;
    counted.calls++;
    if (keptCharacters <= MAX_KEPT_CHARACTERS) {
      keptCharacters +=
          counted.offer(
              logName + ":" + entry.line(),
              () ->
                  statement
                      .bound(parameters(entry))
                      .map(bound -> session.prelude() + bound.text())
                      .filter(Capture::readsBack));
    }
    if (!entry.database().isEmpty() && databases.size() < MAX_SESSIONS) {
      databases.add(entry.database());
    }
    return millis -> counted.millis += millis;
  }

  /**
   * Whether a sample parses again. In a statement that was not valid SQL, a value can run together
   * with its neighbour.
   */
  private static boolean readsBack(String sample) {
    try {
      List<String> verbs =
          SqlScanner.split(sample).stream().map(statement -> Lexer.verb(statement.text())).toList();
      return !verbs.isEmpty()
          && QUERIES.contains(verbs.getLast())
          && Statement.allIn(sample).stream()
              .flatMap(statement -> statement.parts().stream())
              .noneMatch(
                  part -> part.kind() == Statement.Kind.PARAMETER || part.text().equals("\\"));
    } catch (ScriptError _) {
      return false;
    }
  }

  /**
   * A value that ends in three dots is taken to have been cut by {@code log_parameter_max_length}.
   */
  private static Map<String, Statement.Part> parameters(LogEntry entry) {
    Map<String, Statement.Part> values = new HashMap<>();
    PARAMETER
        .matcher(entry.detail())
        .results()
        .filter(found -> !found.group(2).endsWith("...'"))
        .forEach(
            found ->
                values.put(
                    found.group(1),
                    new Statement.Part(
                        found.group(2).equals("NULL") ? Statement.Kind.SYNTAX : Statement.Kind.TEXT,
                        found.group(2))));
    return values;
  }

  private DoubleConsumer leaveOut(String reason) {
    leftOut.merge(reason, new Share(1, 0), Share::plus);
    return millis -> leftOut.merge(reason, new Share(0, millis), Share::plus);
  }

  private Session sessionOf(LogEntry entry) {
    Session session = requireNonNullElse(sessions.remove(entry.session()), new Session());
    sessions.putLast(entry.session(), session);
    if (sessions.size() > MAX_SESSIONS) {
      sessions.pollFirstEntry();
    }
    return session;
  }
}
