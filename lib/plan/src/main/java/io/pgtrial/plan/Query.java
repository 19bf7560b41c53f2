package io.pgtrial.plan;

import static java.util.stream.Collectors.joining;

import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Token;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One of the user's statements, which gets a verdict of its own.
 *
 * @param text may begin with SET statements, and has {@code $1}, {@code $2} and so on where the
 *     values go
 * @param values one list for each execution; a query without parameters has one empty list
 * @param weight how often the application executes it, relative to the others
 * @param locations where each list of values was logged, such as {@code postgresql.log:12}; empty
 *     if that is unknown
 */
public record Query(
    String name,
    String text,
    List<List<@Nullable String>> values,
    double weight,
    List<String> locations) {
  /** Creates a query that comes from no log. */
  public Query(String name, String text, List<List<@Nullable String>> values, double weight) {
    this(name, text, values, weight, List.of());
  }

  /** Returns the text with each parameter replaced by what the function makes of its number. */
  public String render(IntFunction<String> parameter) {
    return Lexer.all(text).stream()
        .map(
            token ->
                token.kind() == Token.Kind.PARAMETER
                    ? parameter.apply(token.number())
                    : token.text())
        .collect(joining());
  }
}
