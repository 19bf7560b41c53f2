package io.pgtrial.api.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Finds where SQL statements end, by psql's rules: at a semicolon outside quotes, comments,
 * parentheses and {@code BEGIN ATOMIC} bodies, or at a backslash command.
 */
public final class SqlScanner {
  public static final int MAX_STATEMENTS = 100_000;

  private static final Pattern SPACE_OR_COMMENT = Pattern.compile("\\s++|--[^\\r\\n]*+");
  private static final Pattern WORD =
      Pattern.compile("[A-Za-z_\\P{ASCII}][A-Za-z0-9_$\\P{ASCII}]*+");
  private static final Pattern DOLLAR_QUOTE =
      Pattern.compile("\\$([A-Za-z_\\P{ASCII}][A-Za-z0-9_\\P{ASCII}]*+)?\\$");
  private static final Pattern ROUTINE_START =
      Pattern.compile("create (or replace )?(function|procedure) .*");
  private static final int WORDS_THAT_NAME_A_ROUTINE = 4;

  private final Cursor cursor;
  private final StringBuilder firstWords = new StringBuilder();
  private int words;
  private boolean inRoutine;
  private int parentheses;
  private int blocks;

  private SqlScanner(Cursor cursor) {
    this.cursor = cursor;
  }

  /** The statements of plain SQL, each with its line. A backslash command is an error. */
  public static List<Command.Sql> split(String sql) {
    Cursor cursor = new Cursor(sql);
    List<Command.Sql> statements = new ArrayList<>();
    for (skipSpace(cursor); !cursor.atEnd(); skipSpace(cursor)) {
      if (cursor.peek() == '\\') {
        throw cursor.error("backslash commands are not SQL; remove this one");
      }
      if (statements.size() == MAX_STATEMENTS) {
        throw cursor.error(
            "there are more than "
                + MAX_STATEMENTS
                + " statements; make rows with generate_series, or name a dump as the dataset");
      }
      int line = cursor.line();
      SqlScanner scanner = new SqlScanner(cursor);
      String text = scanner.scan();
      if (scanner.words > 0) {
        statements.add(Command.Sql.literal(line, text));
      }
    }
    return statements;
  }

  static void skipSpace(Cursor cursor) {
    while (cursor.accept(SPACE_OR_COMMENT).isPresent()) {
      // Each turn passes one run of space or one comment.
    }
  }

  /** Consumes one statement, with its semicolon. {@code \;} joins statements into one. */
  static String statement(Cursor cursor) {
    return new SqlScanner(cursor).scan();
  }

  private String scan() {
    StringBuilder sql = new StringBuilder();
    while (!cursor.atEnd()) {
      if (cursor.accept("\\;")) {
        sql.append(';');
      } else if (cursor.accept("\\:")) {
        sql.append(':');
      } else if (cursor.peek() == '\\') {
        break;
      } else if (parentheses == 0 && blocks == 0 && cursor.accept(";")) {
        return sql.append(';').toString();
      } else {
        int start = cursor.position();
        skipToken();
        sql.append(cursor.since(start));
      }
    }
    return sql.toString();
  }

  private void skipToken() {
    int line = cursor.line();
    if (cursor.accept("E'") || cursor.accept("e'")) {
      skipQuoted("'", true, line);
    } else if (cursor.accept("'")) {
      skipQuoted("'", false, line);
    } else if (cursor.accept("\"")) {
      skipQuoted("\"", false, line);
    } else if (cursor.accept("/*")) {
      skipComment(line);
    } else if (cursor.accept("(")) {
      parentheses++;
    } else if (cursor.accept(")")) {
      parentheses = Math.max(0, parentheses - 1);
    } else if (cursor.accept(SPACE_OR_COMMENT).isEmpty()) {
      cursor
          .accept(DOLLAR_QUOTE)
          .ifPresentOrElse(
              tag -> skipQuoted(tag, false, line),
              () -> cursor.accept(WORD).ifPresentOrElse(this::noteWord, () -> cursor.advance(1)));
    }
  }

  private void skipQuoted(String quote, boolean backslashEscapes, int line) {
    while (true) {
      if (cursor.atEnd()) {
        throw new ScriptError(line, "the quote " + quote + " is never closed");
      } else if (backslashEscapes && (cursor.peek() == '\\' || cursor.at("''"))) {
        cursor.advance(2);
      } else if (cursor.accept(quote)) {
        return;
      } else {
        cursor.advance(1);
      }
    }
  }

  private void skipComment(int line) {
    for (int depth = 1; depth > 0; ) {
      if (cursor.atEnd()) {
        throw new ScriptError(line, "the comment is never closed");
      } else if (cursor.accept("/*")) {
        depth++;
      } else if (cursor.accept("*/")) {
        depth--;
      } else {
        cursor.advance(1);
      }
    }
  }

  private void noteWord(String word) {
    String lowerCase = word.toLowerCase(Locale.ROOT);
    if (++words <= WORDS_THAT_NAME_A_ROUTINE) {
      inRoutine = ROUTINE_START.matcher(firstWords.append(lowerCase).append(' ')).matches();
    }
    if (parentheses == 0 && inRoutine) {
      if (lowerCase.equals("begin") || (lowerCase.equals("case") && blocks > 0)) {
        blocks++;
      } else if (lowerCase.equals("end") && blocks > 0) {
        blocks--;
      }
    }
  }
}
