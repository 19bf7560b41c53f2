package io.pgtrial.traffic;

import java.util.regex.Pattern;

/**
 * Recognises what pg_dump and pg_dumpall send. A statement must both come from a session that began
 * as theirs do and have one of their forms, since a log may not tell two sessions apart.
 */
public final class DumpStatements {
  private static final String OPENING = "SELECT pg_catalog.set_config('search_path', '', false)";

  private static final Pattern SHAPES =
      Pattern.compile(
          "(?s)(select|with|prepare) .*\\bpg_\\w+.*|execute (dump|get)\\w+ .*|copy .* to stdout"
              + "|lock table .* in access share mode|select last_value , is_called from .*"
              + "|(declare|fetch|close) .*_pg_dump_cursor\\b.*");

  private DumpStatements() {}

  public static boolean opensASession(Statement statement) {
    return statement.text().equals(OPENING);
  }

  public static boolean include(String shape) {
    return SHAPES.matcher(shape).matches();
  }
}
