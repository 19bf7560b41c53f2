package io.pgtrial.driver.answers;

import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A statement's own ORDER BY, and the place where further sort keys can go.
 *
 * @param isAsked whether the statement, or a subquery that it selects from, orders its rows. The
 *     ORDER BY of a window or an aggregate does not
 * @param hasClause whether the outermost query has an ORDER BY
 * @param end where that clause ends, or would
 */
record Ordering(String statement, boolean isAsked, boolean hasClause, int end) {
  private static final Set<String> QUERIES = Set.of("select", "with", "table", "values", "(");
  private static final Set<String> AFTER_ORDER = Set.of("limit", "offset", "fetch", "for", ";");
  private static final Set<String> BEFORE_ROWS = Set.of("", "(", "from");

  static Ordering of(String statement) {
    // Each open parenthesis says whether the rows inside it are the statement's own.
    Deque<Boolean> passesRows = new ArrayDeque<>(List.of(true));
    boolean isAsked = false;
    boolean hasClause = false;
    int end = -1;
    int position = 0;
    String previous = "";
    for (Token piece : Lexer.all(statement)) {
      if (piece.isSignificant()) {
        String token = piece.folded();
        boolean outermost = passesRows.size() == 1;
        if (token.equals("(")) {
          passesRows.push(passesRows.element() && BEFORE_ROWS.contains(previous));
        } else if (token.equals(")") && !outermost) {
          passesRows.pop();
        } else if (token.equals("by") && previous.equals("order")) {
          isAsked |= passesRows.element();
          hasClause |= outermost;
        } else if (outermost && end < 0 && AFTER_ORDER.contains(token) && !isLabel(previous)) {
          end = position;
        }
        previous = token;
      }
      position += piece.text().length();
    }
    return new Ordering(statement, isAsked, hasClause, end < 0 ? position : end);
  }

  /**
   * Returns the statement with these columns as its last sort keys, so that no tie is left to the
   * query plan. A statement that is no query is returned as it is.
   *
   * @param columns positions, counted from 1
   */
  String tieBrokenBy(List<Integer> columns, boolean descending) {
    if (columns.isEmpty() || !QUERIES.contains(Lexer.verb(statement))) {
      return statement;
    }
    return statement.substring(0, end)
        + columns.stream()
            .map(column -> column + (descending ? " DESC" : ""))
            .collect(Collectors.joining(", ", hasClause ? "\n, " : "\nORDER BY ", " "))
        + statement.substring(end);
  }

  /** A keyword is only a name after these tokens. */
  private static boolean isLabel(String previous) {
    return previous.equals("as") || previous.equals(".");
  }
}
