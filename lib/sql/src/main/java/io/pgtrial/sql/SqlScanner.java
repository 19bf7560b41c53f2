package io.pgtrial.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * Finds where SQL statements end, by psql's rules: at a semicolon outside quotes, comments,
 * parentheses and {@code BEGIN ATOMIC} bodies, or at a backslash command.
 */
public final class SqlScanner {
  public static final int MAX_STATEMENTS = 100_000;

  private static final Pattern DOLLAR_QUOTE =
      Pattern.compile("\\$([A-Za-z_\\P{ASCII}][A-Za-z0-9_\\P{ASCII}]*+)?\\$");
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
        new SqlScanner(cursor).skipToken();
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

  /** A statement's words, quoted texts and other characters, without its space and comments. */
  public static List<String> tokens(String statement) {
    return pieces(statement).stream().filter(piece -> !isSpace(piece)).toList();
  }

  /**
   * The tokens with the space and the comments between them, which together are the whole text. A
   * number comes digit by digit.
   */
  public static List<String> pieces(String statement) {
    return pieces(statement, false);
  }

  /** As {@link #pieces}, but a quote or a comment that is never closed is the last piece. */
  public static List<String> piecesOfFragment(String fragment) {
    return pieces(fragment, true);
  }

  private static List<String> pieces(String statement, boolean mayBeCutShort) {
    Cursor cursor = new Cursor(statement);
    SqlScanner scanner = new SqlScanner(cursor);
    List<String> pieces = new ArrayList<>();
    while (!cursor.atEnd()) {
      int start = cursor.position();
      char first = cursor.peek();
      try {
        // A doubled quote belongs to the text around it.
        do {
          scanner.skipToken();
        } while ((first == '\'' || first == '"') && cursor.peek() == first);
      } catch (ScriptError e) {
        if (!mayBeCutShort) {
          throw e;
        }
      }
      pieces.add(cursor.since(start));
    }
    return pieces;
  }

  /** Whether one of {@link #pieces} is a string constant, in any of SQL's kinds of quotes. */
  public static boolean isString(String piece) {
    return piece.startsWith("'")
        || piece.regionMatches(true, 0, "E'", 0, 2)
        || (piece.startsWith("$") && piece.length() > 1);
  }

  /** Whether one of {@link #pieces} is space or a comment. */
  public static boolean isSpace(String piece) {
    return piece.charAt(0) <= ' ' || piece.startsWith("--") || piece.startsWith("/*");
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

  static void skipSpace(Cursor cursor) {
    while (skipSpaceOrComment(cursor)) {
      // Each iteration skips one run of space or one comment.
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
        int start = cursor.position();
        skipToken();
        sql.append(cursor.since(start));
      }
    }
    return sql.toString();
  }

  private void skipToken() {
    int line = cursor.line();
    char first = cursor.peek();
    if ((first == 'E' || first == 'e') && cursor.peek(1) == '\'') {
      cursor.advance(2);
      skipQuoted("'", true, line);
    } else if (first == '\'' || first == '"') {
      cursor.advance(1);
      skipQuoted(String.valueOf(first), false, line);
    } else if (startsWord(first)) {
      int start = cursor.position();
      cursor.skipWhile(next -> startsWord(next) || next == '$' || (next >= '0' && next <= '9'));
      noteWord(cursor.since(start));
    } else if (first == '$') {
      cursor
          .accept(DOLLAR_QUOTE)
          .ifPresentOrElse(tag -> skipQuoted(tag, false, line), () -> cursor.advance(1));
    } else if (cursor.accept("/*")) {
      skipComment(line);
    } else if (!skipSpaceOrComment(cursor)) {
      parentheses = Math.max(0, parentheses + (first == '(' ? 1 : first == ')' ? -1 : 0));
      cursor.advance(1);
    }
  }

  private static boolean startsWord(int letter) {
    return (letter >= 'a' && letter <= 'z')
        || (letter >= 'A' && letter <= 'Z')
        || letter == '_'
        || letter > 0x7f;
  }

  /** Skips one run of space or one line comment, and returns whether there was one. */
  private static boolean skipSpaceOrComment(Cursor cursor) {
    int start = cursor.position();
    if (cursor.at("--")) {
      cursor.skipWhile(next -> next != '\n' && next != '\r');
    } else {
      cursor.skipWhile(next -> next == ' ' || (next >= '\t' && next <= '\r'));
    }
    return cursor.position() > start;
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
