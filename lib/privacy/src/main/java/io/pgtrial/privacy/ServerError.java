package io.pgtrial.privacy;

import static io.pgtrial.privacy.SqlMask.PLACEHOLDER;
import static java.util.stream.Collectors.joining;

import io.pgtrial.api.internal.Texts;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Masks one of PostgreSQL's errors, field by field. The server does not escape the values that it
 * quotes, so a value can hold quotes and line breaks. This class therefore keeps what it recognises
 * as a name or as the server's wording, and drops the rest.
 */
final class ServerError {
  private static final Pattern START =
      Pattern.compile("(ERROR: +)?([0-9][0-9A-Z]{4}: |(P0|XX|HV|F0)[0-9A-Z]{3}: )?");
  private static final Pattern SQLSTATE = Pattern.compile("\\(SQLSTATE [0-9A-Z]{5}\\)");

  private static final Pattern LABEL =
      Pattern.compile(
          "(?:\\A|\\n *)(Detail|Hint|Position|Where|Internal Query|Internal Position|DETAIL|HINT|CONTEXT|QUERY|STATEMENT|LINE \\d+): +");

  /** A function's author wrote this error, and may have put anything in any of its fields. */
  private static final Pattern RAISED = Pattern.compile(" at (RAISE|ASSERT)\\b|PL/(?!pgSQL)");

  /** A cut may have removed the sign of a RAISE, so only these messages are trusted after one. */
  private static final Pattern SURELY_THE_SERVERS =
      Pattern.compile("invalid input |[^\\n]* violates [a-z -]+ constraint");

  /** The details of these errors name only objects and privileges. */
  private static final Pattern ABOUT_OBJECTS =
      Pattern.compile("permission denied|must be |cannot (drop|alter) |extension \"");

  /** In these messages a colon leads to types, or to the operating system's words. */
  private static final Pattern HARMLESS_COLON =
      Pattern.compile(
          "operator (does not exist|is not unique):|permission denied:|(next|set)val:"
              + "|could not (open|read|write|extend|access|load|stat|fsync|resize|fork|map) ");

  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<kept>\\b(?i:column|relation|table|view|index|constraint|sequence|schema|database|role|user|type|domain"
              + "|function|procedure|trigger|policy|rule|extension|language|collation|encoding|parameter|tablespace"
              + "|partition|reference|name|method|class|cursor|statement|file|library|alias)( for)? \"[^\"\\n]{1,200}\""
              + "|\\A\"\\w{1,63}\"(?= is (not )?an? (table|view|index|sequence|materialized|partitioned|foreign))"
              + "|\\w\\(\\d{1,5}(,\\d{1,4})?\\)|\\$\\d+|PostgreSQL \\d+|SQLSTATE \\w{5})"
              + "|(?<quote>\"|(?<!\\w)')|(?<colon>: )|(?<![\\w.])\\d[\\d.]*+(?!\\w)");

  /** The last quote may be part of a value, unless the server's wording follows it. */
  private static final Pattern AFTER_A_VALUE =
      Pattern.compile(
          " (is (out|not|invalid|too)|not recognized|not supported|does not|must be|for (type|option))[a-z ]*");

  /** The token is part of a statement, unless an error has a context or comes from a restore. */
  private static final Pattern SYNTAX_ERROR =
      Pattern.compile(
          "syntax error at or near \"([A-Za-z_]{1,63}|[^\\w\\s'\"]{1,3})\"(\\n *Position: \\d+)?( \\(SQLSTATE \\w{5}\\))?");

  private static final Pattern START_OF_VALUES =
      Pattern.compile(
          "(Key \\([^\\n]*?\\)=|Failing row contains |Partition key of the failing row contains )\\(");

  private static final Pattern PLACE =
      Pattern.compile(
          "(?m)^(PL/pgSQL function [\\w.\"]+(\\([\\w ,.\"\\[\\]]*\\))? line \\d+ at (RAISE|ASSERT|[A-Za-z ]{1,30}$)"
              + "|COPY [\\w\"]+, line \\d+(, column \\w+)?|SQL function \"\\w+\"( statement \\d+)?)");

  private final boolean isRaised;
  private final boolean isAboutObjects;

  /** Once a value has begun, what looks like a later field may still be part of it. */
  private boolean metValue;

  private ServerError(String error) {
    isRaised =
        RAISED.matcher(error).find()
            || (Texts.CUT.matcher(error).find() && !SURELY_THE_SERVERS.matcher(error).lookingAt());
    isAboutObjects = ABOUT_OBJECTS.matcher(error).lookingAt();
  }

  /** Masks what follows the error's severity. */
  static String mask(String error) {
    Matcher start = START.matcher(error);
    String prefix = start.lookingAt() ? start.group() : "";
    String rest = error.substring(prefix.length());
    if (SYNTAX_ERROR.matcher(rest).matches()) {
      return error;
    }
    String masked = prefix + new ServerError(rest).fields(rest);
    Matcher state = SQLSTATE.matcher(rest);
    return state.find() && !masked.contains(state.group()) ? masked + " " + state.group() : masked;
  }

  private String fields(String error) {
    List<String> parts = List.of(LABEL.splitWithDelimiters(error, -1));
    StringBuilder masked =
        new StringBuilder(parts.getFirst().isEmpty() ? "" : sentence(parts.getFirst()));
    for (int index = 1; index < parts.size(); index += 2) {
      String label = parts.get(index);
      String text = parts.get(index + 1);
      String kept =
          switch (label.strip()) {
            case "Detail:", "DETAIL:" -> detail(text);
            case "Hint:", "HINT:" -> metValue ? "" : sentence(text);
            case "Where:", "CONTEXT:" -> places(text);
            case "Position:" -> metValue ? "" : text;
            default -> hidden("");
          };
      masked.append(kept.isEmpty() ? "" : label + kept);
    }
    return masked.toString();
  }

  private String detail(String text) {
    if (isAboutObjects && !metValue) {
      return sentence(text);
    }
    Matcher values = START_OF_VALUES.matcher(text);
    return hidden(
        values.lookingAt() && !isRaised
            ? SqlMask.statement(values.group()) + PLACEHOLDER + ")"
            : PLACEHOLDER);
  }

  private String places(String context) {
    return hidden(
        PLACE.matcher(context).results().map(place -> place.group()).collect(joining("\n")));
  }

  /** Keeps the server's wording and the names in it, and masks numbers and other quoted texts. */
  private String sentence(String text) {
    if (isRaised) {
      return hidden(PLACEHOLDER);
    }
    StringBuilder masked = new StringBuilder();
    boolean colonIsHarmless = HARMLESS_COLON.matcher(text).lookingAt();
    Matcher token = TOKEN.matcher(text);
    int position = 0;
    while (token.find(position)) {
      masked.append(text, position, token.start());
      position = token.end();
      if (token.group("kept") != null || (token.group("colon") != null && colonIsHarmless)) {
        masked.append(token.group());
      } else if (token.group("colon") != null) {
        return hidden(masked + (text.startsWith("\"", position) ? ": \"?\"" : ": " + PLACEHOLDER));
      } else if (token.group("quote") != null) {
        masked.append(hidden(token.group() + PLACEHOLDER + token.group()));
        int closing = text.lastIndexOf(token.group());
        boolean isWhole =
            closing >= position
                && AFTER_A_VALUE.matcher(text).region(closing + 1, text.length()).matches();
        position = isWhole ? closing + 1 : text.length();
      } else {
        masked.append(PLACEHOLDER);
      }
    }
    return masked.append(text, position, text.length()).toString();
  }

  private String hidden(String replacement) {
    metValue = true;
    return replacement;
  }
}
