package io.pgtrial.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * Finds where SQL statements end, by psql's rules: at a semicolon outside quotes, comments,
 * parentheses and {@code BEGIN ATOMIC} bodies, or at a backslash command.
 */
public final class SqlScanner {
  public static final int MAX_STATEMENTS = 100_000;

  private static final Pattern ROUTINE_START =
      Pattern.compile("create (or replace )?(function|procedure) .*");
  private static final int WORDS_THAT_NAME_A_ROUTINE = 4;
  private static final Pattern REST_OF_LINE = Pattern.compile("[^\\n]*+");
  private static final Pattern COPY_FROM_STDIN =
      Pattern.compile("(?is)copy\\b[^']*\\bfrom\\s+stdin\\b.*");
  private static final Pattern END_OF_ROWS = Pattern.compile("\\\\\\.\\r?(\\n|\\z)");

  private final Cursor cursor;
  private final StringBuilder firstWords = new StringBuilder();
  private int words;
  private boolean inRoutine;
  private int parentheses;
  private int blocks;
  private boolean ended;

  private SqlScanner(Cursor cursor) {
    this.cursor = cursor;
  }

  /** The statements of plain SQL, each with its line. A backslash command is an error. */
  public static List<Command.Sql> split(String sql) {
    return split(sql, false);
  }

  /**
   * The items of a file for psql, each with its line. A backslash command is an item, and the rows
   * of a {@code COPY FROM stdin} follow its semicolon and a line break in the same item.
   */
  public static List<Command.Sql> splitAsPsql(String sql) {
    return split(sql, true);
  }

  /** Whether rows follow this statement in a file for psql. */
  public static boolean readsRows(String statement) {
    return COPY_FROM_STDIN.matcher(statement).matches();
  }

  /**
   * Finds the first character from this position on that is neither space nor part of a comment.
   */
  public static int startOfItem(String text, int from) {
    Cursor cursor = new Cursor(text, from);
    try {
      for (skipSpace(cursor); cursor.at("/*"); skipSpace(cursor)) {
        Lexer.next(cursor);
      }
    } catch (ScriptError _) {
      // The comment goes on to the end of the text.
    }
    return cursor.position();
  }

  /**
   * Finds the end of the statement or backslash command that starts here. The result is empty if
   * the text ends first.
   */
  public static OptionalInt endOfItem(String text, int start) {
    Cursor cursor = new Cursor(text, start);
    SqlScanner scanner = new SqlScanner(cursor);
    try {
      if (cursor.peek() == '\\') {
        cursor.accept(REST_OF_LINE);
      } else {
        scanner.scan();
      }
    } catch (ScriptError _) {
      return OptionalInt.empty();
    }
    // A backslash at the very end may be the first half of an escaped semicolon.
    return scanner.ended || cursor.position() < text.length() - 1
        ? OptionalInt.of(cursor.position())
        : OptionalInt.empty();
  }

  private static List<Command.Sql> split(String sql, boolean asPsql) {
    Cursor cursor = new Cursor(sql);
    List<Command.Sql> items = new ArrayList<>();
    for (skipSpace(cursor); !cursor.atEnd(); skipSpace(cursor)) {
      if (items.size() == MAX_STATEMENTS) {
        throw cursor.error(
            "there are more than "
                + MAX_STATEMENTS
                + " statements; make rows with generate_series, or name a dump as the dataset");
      }
      int line = cursor.line();
      if (cursor.peek() == '\\') {
        if (!asPsql) {
          throw cursor.error("backslash commands are not SQL; remove this one");
        }
        items.add(Command.Sql.literal(line, cursor.accept(REST_OF_LINE).orElseThrow().strip()));
        continue;
      }
      SqlScanner scanner = new SqlScanner(cursor);
      String text = scanner.scan();
      String bare = text.substring(startOfItem(text, 0));
      if (asPsql && readsRows(bare)) {
        items.add(Command.Sql.literal(line, bare + "\n" + rows(cursor, line)));
      } else if (scanner.words > 0) {
        items.add(Command.Sql.literal(line, text));
      }
    }
    return items;
  }

  /** Consumes the rest of a COPY's line, its rows, and the line that ends them. */
  private static String rows(Cursor cursor, int line) {
    cursor.accept(REST_OF_LINE);
    cursor.advance(1);
    int start = cursor.position();
    while (!cursor.atEnd()) {
      int end = cursor.position();
      if (cursor.accept(END_OF_ROWS).isPresent()) {
        return cursor.since(start).substring(0, end - start);
      }
      cursor.accept(REST_OF_LINE);
      cursor.advance(1);
    }
    throw new ScriptError(line, "the rows of this COPY never end with a line that holds \\. alone");
  }

  /** Skips space and line comments. */
  static void skipSpace(Cursor cursor) {
    while (Lexer.isSpace(cursor.peek()) || cursor.at("--")) {
      Lexer.next(cursor);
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
        ended = true;
        return sql.append(';').toString();
      } else {
        sql.append(nextToken());
      }
    }
    return sql.toString();
  }

  private String nextToken() {
    Token token = Lexer.next(cursor);
    if (token.kind() == Token.Kind.WORD) {
      noteWord(token.folded());
    } else if (token.text().equals("(")) {
      parentheses++;
    } else if (token.text().equals(")")) {
      parentheses = Math.max(0, parentheses - 1);
    }
    return token.text();
  }

  private void noteWord(String lowerCase) {
    if (++words <= WORDS_THAT_NAME_A_ROUTINE) {
      inRoutine =
          firstWords.append(lowerCase).append(' ').indexOf("create ") == 0
              && ROUTINE_START.matcher(firstWords).matches();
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
