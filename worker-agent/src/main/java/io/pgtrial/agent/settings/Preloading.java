package io.pgtrial.agent.settings;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Preloads pg_stat_statements without being asked to, since its extension is useless otherwise and
 * it reaches nothing outside the server.
 */
public final class Preloading {
  public static final String STATEMENTS = "pg_stat_statements";

  private Preloading() {}

  public static Map<String, String> withStatements(Map<String, String> settings) {
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.merge(
        "shared_preload_libraries",
        STATEMENTS,
        (given, _) ->
            given.contains(STATEMENTS)
                ? given
                : given.isBlank() ? STATEMENTS : given + "," + STATEMENTS);
    return all;
  }
}
