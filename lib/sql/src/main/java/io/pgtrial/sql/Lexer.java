package io.pgtrial.sql;

import io.pgtrial.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Takes SQL apart into {@link Token}s. A quote or a comment that is never closed gives a {@link
 * ScriptError}.
 */
public final class Lexer {
  private static final Pattern DOLLAR_QUOTE =
      Pattern.compile("\\$([A-Za-z_\\P{ASCII}][A-Za-z0-9_\\P{ASCII}]*+)?\\$");

  private Lexer() {}

  /** Returns every token. Together they are the whole text. */
  public static List<Token> all(String sql) {
    return all(sql, false);
  }

  /** As {@link #all}, but a quote or a comment that is never closed is the last token. */
  public static List<Token> allOfFragment(String fragment) {
    return all(fragment, true);
  }

  /** Returns the tokens without the space and the comments. */
  public static List<Token> significant(String sql) {
    return all(sql).stream().filter(Token::isSignificant).toList();
  }

  /** Returns the text of each significant token, with words in lower case. */
  public static List<String> words(String sql) {
    return all(sql).stream().filter(Token::isSignificant).map(Token::folded).toList();
  }

  /**
   * Returns a statement's first significant token in lower case, or an empty text if it has none.
   */
  public static String verb(String statement) {
    for (Cursor cursor = new Cursor(statement); !cursor.atEnd(); ) {
      Token token = next(cursor);
      if (token.isSignificant()) {
        return token.folded();
      }
    }
    return "";
  }

  static Token next(Cursor cursor) {
    int start = cursor.position();
    Kind kind = kindAt(cursor);
    skip(kind, cursor);
    return new Token(kind, cursor.since(start));
  }

  private static List<Token> all(String sql, boolean mayBeCutShort) {
    List<Token> tokens = new ArrayList<>();
    for (Cursor cursor = new Cursor(sql); !cursor.atEnd(); ) {
      int start = cursor.position();
      try {
        tokens.add(next(cursor));
      } catch (ScriptError e) {
        if (!mayBeCutShort) {
          throw e;
        }
        tokens.add(new Token(kindAt(new Cursor(sql, start)), sql.substring(start)));
      }
    }
    return tokens;
  }

  private static Kind kindAt(Cursor cursor) {
    char first = cursor.peek();
    char quote = cursor.peek(prefixLength(cursor));
    if (quote == '\'' || (first == '$' && !isDigit(cursor.peek(1)) && cursor.at(DOLLAR_QUOTE))) {
      return Kind.STRING;
    } else if (quote == '"') {
      return Kind.QUOTED_NAME;
    } else if (startsWord(first)) {
      return Kind.WORD;
    } else if (isDigit(first) || (first == '.' && isDigit(cursor.peek(1)))) {
      return Kind.NUMBER;
    } else if (first == '$' && isDigit(cursor.peek(1))) {
      return Kind.PARAMETER;
    } else if (cursor.at("--") || cursor.at("/*")) {
      return Kind.COMMENT;
    }
    return isSpace(first) ? Kind.SPACE : Kind.SYMBOL;
  }

  private static void skip(Kind kind, Cursor cursor) {
    switch (kind) {
      case STRING, QUOTED_NAME -> skipQuoted(cursor);
      case WORD -> cursor.skipWhile(next -> startsWord(next) || isDigit(next) || next == '$');
      case NUMBER -> skipNumber(cursor);
      case PARAMETER -> {
        cursor.advance(1);
        cursor.skipWhile(Lexer::isDigit);
      }
      case COMMENT -> skipComment(cursor);
      case SPACE -> cursor.skipWhile(Lexer::isSpace);
      case SYMBOL -> cursor.advance(1);
    }
  }

  /**
   * Counts the letters that stand before a quote here, as in {@code E'}, {@code X'} or {@code U&"}.
   */
  private static int prefixLength(Cursor cursor) {
    return switch (Character.toLowerCase(cursor.peek())) {
      case 'e', 'x', 'b', 'n' -> cursor.peek(1) == '\'' ? 1 : 0;
      case 'u' ->
          cursor.peek(1) == '&' && (cursor.peek(2) == '\'' || cursor.peek(2) == '"') ? 2 : 0;
      default -> 0;
    };
  }

  private static void skipQuoted(Cursor cursor) {
    int line = cursor.line();
    boolean backslashEscapes = Character.toLowerCase(cursor.peek()) == 'e';
    cursor.advance(prefixLength(cursor));
    String quote = cursor.peek() == '$' ? cursor.accept(DOLLAR_QUOTE).orElseThrow() : cursor.take();
    while (true) {
      if (cursor.atEnd()) {
        throw new ScriptError(line, "the quote " + quote + " is never closed");
      } else if (backslashEscapes && cursor.peek() == '\\') {
        cursor.advance(2);
      } else if (!cursor.accept(quote)) {
        cursor.advance(1);
      } else if (quote.length() > 1 || !cursor.accept(quote)) {
        return;
      }
    }
  }

  /** Letters belong to a number, as in {@code 1e-5}, {@code 0x1F} and {@code 1_000}. */
  private static void skipNumber(Cursor cursor) {
    char last = ' ';
    for (char next = cursor.peek();
        isDigit(next)
            || startsWord(next)
            || next == '.'
            || ((next == '-' || next == '+')
                && (last == 'e' || last == 'E')
                && isDigit(cursor.peek(1)));
        next = cursor.peek()) {
      last = next;
      cursor.advance(1);
    }
  }

  private static void skipComment(Cursor cursor) {
    int line = cursor.line();
    if (!cursor.accept("/*")) {
      cursor.skipWhile(next -> next != '\n' && next != '\r');
      return;
    }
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

  static boolean isSpace(int letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
  }

  private static boolean isDigit(int letter) {
    return letter >= '0' && letter <= '9';
  }

  private static boolean startsWord(int letter) {
    return (letter >= 'a' && letter <= 'z')
        || (letter >= 'A' && letter <= 'Z')
        || letter == '_'
        || letter > 0x7f;
  }
}
