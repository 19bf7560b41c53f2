package io.pgtrial.privacy;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks SQL with the lexer: a string becomes {@code '?'} and a number {@code ?}. Names, keywords
 * and parameters stay. Any text can be masked, even one that is cut short or is not valid SQL, and
 * masking it again changes nothing.
 */
public final class SqlMask {
  static final String PLACEHOLDER = "?";

  /** The patterns below look at no more than this many of the characters before a piece. */
  private static final int REACH = 200;

  /** A number here is a column's position, or a size that belongs to a type. */
  private static final Pattern BEFORE_A_NUMBER_OF_SYNTAX =
      Pattern.compile(
          "(?i)(\\b(order|group)\\s+by\\s+(\\d+(\\s+(asc|desc))?\\s*,\\s*)*"
              + "|\\b(varchar|char|character|varying|numeric|decimal|bit|timestamp|timestamptz)\\((\\d+,\\s?)?)\\z");

  /** A number here describes the plan, and was never in the statement. */
  private static final Pattern BEFORE_A_NUMBER_OF_THE_PLAN =
      Pattern.compile(
          "(Workers Planned: |(Sub|Init)Plan |(%s|%s)[^\\n]*: )\\z"
              .formatted(PlanText.INDEX_BUFFERS, PlanText.SKIP_SCAN));

  /** SET takes a custom setting's value without quotes too. */
  private static final Pattern BEFORE_A_CUSTOM_VALUE =
      Pattern.compile(
          "(?i)\\bset\\s+((local|session)\\s+)?\"?\\w+\"?\\.[\\w.\"]+\\s*(=|\\sto\\s)\\s*\\z");

  private static final Pattern LINE_WITHOUT_EXPRESSIONS =
      Pattern.compile(
          "\\s*->  [A-Z][^'(]*|(%s|%s)[^']*".formatted(PlanText.INDEX_BUFFERS, PlanText.SKIP_SCAN));

  private final List<Token> tokens;
  private final boolean isPlan;
  private final StringBuilder masked = new StringBuilder();
  private final List<String> wordsOfStatement = new ArrayList<>();

  private SqlMask(String text, boolean isPlan) {
    this.tokens = Lexer.allOfFragment(text);
    this.isPlan = isPlan;
  }

  /**
   * Masks statements or a script, with their comments. Whatever follows a cut or a {@code COPY FROM
   * stdin} is dropped, since the lexer cannot tell its values from its syntax.
   */
  public static String statement(String sql) {
    Matcher cut = Texts.CUT.matcher(sql);
    return cut.find()
        ? new SqlMask(sql.substring(0, cut.start()), false).mask() + cut.group()
        : new SqlMask(sql, false).mask();
  }

  /** Masks plans in the layout of {@link PlanText}. After a cut, only the names of nodes stay. */
  public static String plan(String plan) {
    Matcher cut = Texts.CUT.matcher(plan);
    if (!cut.find()) {
      return new SqlMask(plan, true).mask();
    }
    return new SqlMask(plan.substring(0, cut.start()), true).mask()
        + cut.group()
        + plan.substring(cut.end())
            .lines()
            .skip(1)
            .filter(LINE_WITHOUT_EXPRESSIONS.asMatchPredicate())
            .map(line -> "\n" + line)
            .collect(joining());
  }

  private String mask() {
    for (Token token : tokens) {
      masked.append(
          switch (token.kind()) {
            case STRING -> "'" + PLACEHOLDER + "'";
            case COMMENT ->
                token.text().startsWith("/*")
                    ? "/* " + PLACEHOLDER + " */"
                    : isPlan ? token.text() : "-- " + PLACEHOLDER;
            case NUMBER -> isNoValue(token.text()) ? token.text() : PLACEHOLDER;
            case WORD, QUOTED_NAME -> name(token);
            case PARAMETER, SYMBOL, SPACE -> token.text();
          });
      if (token.text().equals(";")) {
        if (wordsOfStatement.containsAll(List.of("copy", "stdin"))) {
          return masked + "\n" + PLACEHOLDER;
        }
        wordsOfStatement.clear();
      }
    }
    return masked.toString();
  }

  private boolean isNoValue(String number) {
    return (number.length() <= 4 && follows(BEFORE_A_NUMBER_OF_SYNTAX))
        || (isPlan && follows(BEFORE_A_NUMBER_OF_THE_PLAN));
  }

  private String name(Token name) {
    boolean mayBeSetting =
        wordsOfStatement
            .subList(Math.max(0, wordsOfStatement.size() - 7), wordsOfStatement.size())
            .contains("set");
    wordsOfStatement.add(name.folded());
    return mayBeSetting && follows(BEFORE_A_CUSTOM_VALUE) ? PLACEHOLDER : name.text();
  }

  private boolean follows(Pattern pattern) {
    return pattern
        .matcher(masked)
        .region(Math.max(0, masked.length() - REACH), masked.length())
        .find();
  }
}
