package io.pgtrial.agent.database;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.internal.Lists;
import io.pgtrial.sql.Token;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets a restore go on without the objects that need a lost extension, and lists them.
 *
 * <p>Nothing says what a missing extension would have made. So any statement may fail for lack of
 * an object, unless that object is plainly no extension's. One thread guards the statements, and
 * another reads the reports.
 */
final class LostDependents {
  private static final String REPORT = "pgtrial left out ";
  private static final Pattern REPORTED =
      Pattern.compile("psql:\\S+ \\S+ +" + REPORT + "(?<kind>[^:]+): (?<name>.*)");
  private static final int MOST_NAMED = 30;
  private static final String TAG = "$pgtrial";

  private static final String WORD = "(?:(?:\"[^\"]*\")+|[^\\s\".,;()]+)";
  private static final String NAME = "(?<name>(?:(?<schema>" + WORD + ")\\.)?" + WORD + ")";
  private static final Pattern COLUMN = Pattern.compile(WORD);
  private static final Pattern COPY =
      Pattern.compile("(?i)copy\\s+" + NAME + "\\s*\\((?<columns>.*)\\)\\s+from\\s+stdin\\b");
  private static final Pattern SUBJECT =
      Pattern.compile(
          "(?i)(?:create(?:\\s+(?:or\\s+replace|unique|unlogged|constraint))*\\s+(?<kind>materialized view|operator class|text search \\w+|\\w+)(?:\\s+if not exists)?"
              + "|(?<rows>insert\\s+into)|alter\\s+\\w+(?:\\s+only)?)\\s+"
              + NAME);
  private static final Pattern ACCESS_METHOD =
      Pattern.compile("(?i)set default_table_access_method = (\\S+);");

  /** Matches the statements that can need an object, and that can run in a DO block. */
  private static final Pattern GUARDED =
      Pattern.compile("(?is)(?!(\\w+\\s+){2,3}concurrently\\b)(create|alter|insert|select)\\b.*;");

  private static final String UNDEFINED =
      "undefined_table OR undefined_column OR undefined_object OR undefined_function OR invalid_schema_name";

  /**
   * Whether the missing object is in a schema that the dump lacks. An extension's own schemas are
   * named after it, as cron is after pg_cron.
   */
  private static final String OF_A_MISSING_SCHEMA =
      """
      EXISTS (SELECT FROM substring(SQLERRM FROM '^(?:schema "|relation "(?=[^"]*[.]))([^".]+)') AS missing \
      WHERE missing NOT IN (SELECT nspname::text FROM pg_catalog.pg_namespace) \
      AND NOT EXISTS (SELECT FROM unnest(ARRAY[%s]) AS lost WHERE strpos(lost, missing) + strpos(missing, lost) > 0))\
      """;

  /**
   * Whether the missing object is one that this version of PostgreSQL lacks. pg_dump empties the
   * search path, so only those have no schema.
   */
  private static final String OF_THE_SERVER =
      """
       OR (current_schemas(false) = '{}' AND SQLERRM ~ '^(column |function [^.(]+[(]|(relation|type) "[^."]+")')\
      """;

  private static final String DROP_THE_SINK =
      """
      DO $$ BEGIN IF pg_catalog.current_setting('pgtrial.sink', true) <> '' THEN \
      EXECUTE 'DROP TABLE ' || pg_catalog.current_setting('pgtrial.sink'); \
      PERFORM pg_catalog.set_config('pgtrial.sink', '', false); END IF; END $$;\
      """;

  private final List<String> extensions;
  private final String isUnrelated;
  private final Map<String, String> kindsByName = new LinkedHashMap<>();
  private boolean mayHaveSink;

  LostDependents(List<Outline.Extension> lost) {
    extensions = lost.stream().map(Outline.Extension::name).toList();
    isUnrelated =
        OF_A_MISSING_SCHEMA.formatted(extensions.stream().map(Token::literal).collect(joining(",")))
            + (lost.stream().anyMatch(each -> "pg_catalog".equals(each.schema()))
                ? ""
                : OF_THE_SERVER);
  }

  /** Returns what to execute in place of the statement, in the same number of lines. */
  String guard(String statement) {
    if (extensions.isEmpty() || statement.contains(TAG)) {
      return statement;
    }
    Matcher copy = COPY.matcher(statement);
    if (copy.lookingAt()) {
      mayHaveSink = true;
      return attempt(
              "SELECT " + Token.literal(copy.group("name")) + "::pg_catalog.regclass",
              UNDEFINED,
              report("the rows of", copy.group("name")) + sinkFor(copy))
          + statement;
    }
    Matcher method = ACCESS_METHOD.matcher(statement);
    if (method.matches()) {
      return attempt(
          statement, "invalid_parameter_value", report("the access method", method.group(1)));
    }
    return GUARDED.matcher(statement).matches()
        ? attempt(statement, UNDEFINED, reportOf(statement))
        : statement;
  }

  /** Returns what must run once the last statement and its rows are over. It has no line break. */
  String takeCleanUp() {
    String cleanUp = mayHaveSink ? DROP_THE_SINK : "";
    mayHaveSink = false;
    return cleanUp;
  }

  /** Takes in a line from the server, and returns whether it reported an object as left out. */
  synchronized boolean addIfReported(String notice) {
    Matcher report = REPORTED.matcher(notice);
    if (!report.matches()) {
      return false;
    }
    kindsByName.putIfAbsent(report.group("name"), report.group("kind"));
    return true;
  }

  synchronized void addTo(Losses losses) {
    if (!kindsByName.isEmpty()) {
      int unnamed = kindsByName.size() - MOST_NAMED;
      losses.add(
          "what depends on %s, namely %s%s"
              .formatted(
                  Lists.inWords(extensions),
                  kindsByName.entrySet().stream()
                      .limit(MOST_NAMED)
                      .map(each -> each.getValue() + " " + each.getKey())
                      .collect(joining(", ")),
                  unnamed > 0 ? " and " + unnamed + " more" : ""));
    }
  }

  private String attempt(String statement, String conditions, String otherwise) {
    return "DO %1$s$ BEGIN %2$s EXCEPTION WHEN %3$s THEN IF %4$s THEN RAISE; END IF; %5$s END %1$s$;"
        .formatted(TAG, execute(statement), conditions, isUnrelated, otherwise);
  }

  /**
   * Makes a table that takes the rows until the next statement. If a COPY failed, psql would run
   * its rows as SQL.
   */
  private static String sinkFor(Matcher copy) {
    String schema = copy.group("schema");
    return (schema == null ? "" : execute("CREATE SCHEMA IF NOT EXISTS " + schema))
        + execute(
            COLUMN
                .matcher(copy.group("columns"))
                .results()
                .map(column -> column.group() + " text")
                .collect(joining(", ", "CREATE UNLOGGED TABLE " + copy.group("name") + " (", ")")))
        + "PERFORM pg_catalog.set_config('pgtrial.sink', %s, false);"
            .formatted(Token.literal(copy.group("name")));
  }

  private static String reportOf(String statement) {
    Matcher subject = SUBJECT.matcher(statement);
    if (!subject.lookingAt()) {
      return report("some", "other statements");
    }
    String kind = subject.group("kind");
    return report(
        kind != null
            ? "the " + kind.toLowerCase(Locale.ROOT)
            : subject.group("rows") != null ? "the rows of" : "a part of",
        subject.group("name"));
  }

  private static String report(String kind, String name) {
    return "RAISE INFO USING MESSAGE = " + Token.literal(REPORT + kind + ": " + name) + ";";
  }

  private static String execute(String statement) {
    return "EXECUTE " + TAG + "_sql$" + statement + " " + TAG + "_sql$;";
  }
}
