package io.pgtrial.traffic.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads lists of values, and judges whether one that ends in three dots was cut. The server cuts
 * all values at one length, so a longer value elsewhere in the log shows that it was not.
 */
final class Parameters {
  private static final String DOTS = "...";

  /** The tokens of a longer statement would take too much memory, so a pattern is used for it. */
  private static final int MAX_LEXED_CHARACTERS = 512 << 10;

  private static final Pattern LIKE_A_PARAMETER =
      Pattern.compile("(?<![\\w'])\\$(\\d{1,5})(?![\\w$.'])");

  /** In these commands, a parameter belongs to what they define. */
  private static final Set<String> DEFINITIONS = Set.of("create", "prepare");

  /** The server is known to write values of this many bytes in full. */
  private long longest;

  /** Reads a list such as {@code $1 = 'a', $2 = NULL}, and returns null if it is damaged. */
  @Nullable List<@Nullable String> read(String text, int start) {
    List<@Nullable String> values = new ArrayList<>();
    for (int at = start; ; at += ", ".length()) {
      String name = "$" + (values.size() + 1) + " = ";
      if (!text.startsWith(name, at)) {
        return null;
      }
      at += name.length();
      if (text.startsWith("NULL", at)) {
        values.add(null);
        at += "NULL".length();
      } else {
        int end = text.startsWith("'", at) ? closingQuote(text, at) : -1;
        if (end < 0) {
          return null;
        }
        String value = text.substring(at + 1, end).replace("''", "'");
        longest = Math.max(longest, value.length() - (value.endsWith(DOTS) ? DOTS.length() : 0));
        values.add(value);
        at = end + 1;
      }
      if (!text.startsWith(", ", at)) {
        return text.substring(at).isBlank() ? Collections.unmodifiableList(values) : null;
      }
    }
  }

  /** Takes in a new limit that the log announces, which is -1 for none. */
  void limitChanged(String limit) {
    longest = limit.equals("-1") ? Long.MAX_VALUE : 0;
  }

  /** Returns the bytes of the longest value that ends in three dots, or 0 if none does. */
  static int longestWithDots(List<@Nullable String> values) {
    int bytes = 0;
    for (String value : values) {
      if (value != null && value.endsWith(DOTS)) {
        bytes = Math.max(bytes, value.getBytes(UTF_8).length);
      }
    }
    return bytes;
  }

  /** The server cuts between characters, and so up to three bytes before its limit. */
  boolean mayBeCut(int bytesWithDots) {
    return bytesWithDots > 0 && bytesWithDots >= longest;
  }

  /** Returns how many values a statement needs. */
  static int neededBy(String sql) {
    if (sql.indexOf('$') < 0) {
      return 0;
    }
    if (sql.length() > MAX_LEXED_CHARACTERS) {
      return LIKE_A_PARAMETER
          .matcher(sql)
          .results()
          .mapToInt(found -> Integer.parseInt(found.group(1)))
          .max()
          .orElse(0);
    }
    List<Token> tokens = Lexer.allOfFragment(sql).stream().filter(Token::isSignificant).toList();
    return tokens.isEmpty() || DEFINITIONS.contains(tokens.getFirst().folded())
        ? 0
        : tokens.stream()
            .filter(token -> token.kind() == Token.Kind.PARAMETER)
            .mapToInt(Token::number)
            .max()
            .orElse(0);
  }

  private static int closingQuote(String text, int opening) {
    int quote = text.indexOf('\'', opening + 1);
    while (quote >= 0 && text.startsWith("'", quote + 1)) {
      quote = text.indexOf('\'', quote + 2);
    }
    return quote;
  }
}
