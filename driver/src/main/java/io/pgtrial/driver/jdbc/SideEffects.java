package io.pgtrial.driver.jdbc;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the functions that can change something although their transaction is read-only, such as
 * {@code pg_stat_reset} and {@code dblink_exec}. No setting makes the server refuse them.
 */
final class SideEffects {
  /**
   * Lists each function that is written in a trusted language, with its source, and each other one
   * that is volatile.
   */
  private static final String FUNCTIONS =
      """
      SELECT pg_catalog.lower(proname), lanpltrusted, coalesce(pg_catalog.pg_get_function_sqlbody(p.oid), prosrc)
      FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = prolang
      WHERE (lanpltrusted OR provolatile = 'v') AND NOT 'pg_catalog.internal'::pg_catalog.regtype = ANY (proargtypes)
      """;

  /**
   * Matches the volatile functions of PostgreSQL and its extensions that only read, or change only
   * their own session. Any other is taken to have side effects, since its code cannot be read.
   */
  private static final Pattern HARMLESS =
      Pattern.compile(
          String.join(
              "|",
              "random(_normal)?|setseed|normal_rand|array_(sample|shuffle)|gen_(random_.*|salt)|uuid.*",
              "clock_timestamp|timeofday|current_query|currval|lastval|set_config|set_limit|txid_status",
              "pgp_.*|ssl_.*|pgstat.*|lo_(get|open|close|lseek.*|tell.*)|loread",
              "pg_(sleep.*|.*_size|.*blocking_pids|lock_status|prepared_xact|partition_.*|jit_available)",
              "pg_(is|last|current|control|show|get|xact|stat_get)_.*|pg_sequence_last_value|pg_.*_actual_version",
              "pg_stat_(force_next_flush|clear_snapshot|statements|statements_info)",
              "pg_(prewarm|relpages|freespace|buffercache_(pages|summary|usage_counts))"));

  /** Matches a statement in a function's source that a read-only transaction lets through. */
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?:^|[;'$\\n]|\\b(?:begin|then|else|loop))\\s*+(?:analy[sz]e|reindex|cluster|checkpoint|copy|notify|lock)\\b(?!\\s*+[:=,])",
          CASE_INSENSITIVE);

  /** Matches a word, and what follows it if that may begin a list of arguments. */
  private static final Pattern WORD =
      Pattern.compile("([a-zA-Z_\\P{ASCII}][\\w$\\P{ASCII}]*+)(\"?\\s*+(?:\\(|/\\*|--))?");

  private SideEffects() {}

  /** Names the database's functions that have side effects, or call one that has. */
  static Set<String> functionsIn(Endpoint database) throws SQLException {
    List<Rows> results = new ArrayList<>();
    try (Wire wire = Wire.open(database, Protocol.SIMPLE)) {
      wire.execute(FUNCTIONS, results);
    }
    List<String> found = new ArrayList<>();
    Map<String, List<String>> callers = new HashMap<>();
    for (List<String> function : results.getFirst().values()) {
      String name = function.get(0);
      boolean readable = function.get(1).equals("t");
      String source = function.get(2);
      if (readable ? STATEMENT.matcher(source).find() : !HARMLESS.matcher(name).matches()) {
        found.add(name);
      } else if (readable) {
        calledBy(source)
            .forEach(called -> callers.computeIfAbsent(called, _ -> new ArrayList<>()).add(name));
      }
    }
    Set<String> all = new HashSet<>();
    while (!found.isEmpty()) {
      String name = found.removeLast();
      if (all.add(name)) {
        found.addAll(callers.getOrDefault(name, List.of()));
      }
    }
    return all;
  }

  /**
   * Names, in lower case, the functions that the SQL may call. Quoted text counts too, since some
   * functions execute it. PostgreSQL's own names always count, since {@code (1).f} calls {@code f}.
   */
  static List<String> calledBy(String sql) {
    List<String> names = new ArrayList<>();
    for (Matcher word = WORD.matcher(sql); word.find(); ) {
      if (word.start(2) >= 0 || sql.regionMatches(true, word.start(), "pg_", 0, 3)) {
        names.add(word.group(1).toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }
}
