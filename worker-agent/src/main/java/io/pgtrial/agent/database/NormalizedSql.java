package io.pgtrial.agent.database;

import static java.util.stream.Collectors.joining;

import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A statement in a form that patterns can match: its tokens with one space between them, words in
 * lower case, and each quoted text or name replaced by a token that stands for it.
 */
final class NormalizedSql {
  /** Matches a list of names with commas between them, as a group. */
  static final String NAMES = "(\\S+(?: , \\S+)*+)";

  /** Matches statements that can be very long, and whose first word says all that matters. */
  private static final Pattern CHANGES_ROWS = Pattern.compile("(?i)(insert|update|delete|copy)\\b");

  private static final Pattern PLACEHOLDER = Pattern.compile("['\"]\\d+");

  private final String text;
  private final List<String> quoted = new ArrayList<>();

  /** The item is a statement, or one of psql's backslash commands. */
  NormalizedSql(String item) {
    Matcher rows = CHANGES_ROWS.matcher(item);
    if (rows.lookingAt() || item.startsWith("\\")) {
      text = item.startsWith("\\") ? item.strip() : rows.group().toLowerCase(Locale.ROOT);
      return;
    }
    StringJoiner tokens = new StringJoiner(" ");
    for (Token token : Lexer.significant(item)) {
      if (token.isQuoted()) {
        tokens.add((token.kind() == Token.Kind.STRING ? "'" : "\"") + quoted.size());
        quoted.add(token.value());
      } else if (!token.text().equals(";")) {
        tokens.add(token.folded());
      }
    }
    text = tokens.toString();
  }

  /** The groups of the match are tokens, for {@link #value} and {@link #values}. */
  Optional<MatchResult> match(Pattern pattern) {
    Matcher matcher = pattern.matcher(text);
    return matcher.matches() ? Optional.of(matcher.toMatchResult()) : Optional.empty();
  }

  boolean is(Pattern pattern) {
    return pattern.matcher(text).matches();
  }

  /** The first group of every place where the pattern is found. */
  Stream<String> findAll(Pattern pattern) {
    return pattern.matcher(text).results().map(found -> found.group(1));
  }

  /**
   * What the tokens stand for, joined without spaces as the parts of {@code app.tenant} or {@code
   * -1.5} are.
   */
  String value(String tokens) {
    return Stream.of(tokens.split(" ", -1))
        .map(
            token ->
                PLACEHOLDER.matcher(token).matches()
                    ? quoted.get(Integer.parseInt(token.substring(1)))
                    : token)
        .collect(joining());
  }

  List<String> values(String list) {
    return Stream.of(list.split(" , ", -1)).map(this::value).toList();
  }

  /** The statement's quoted texts and names, such as the body of a {@code DO}. */
  List<String> quoted() {
    return quoted;
  }
}
