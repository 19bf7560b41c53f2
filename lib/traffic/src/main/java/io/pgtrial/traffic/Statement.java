package io.pgtrial.traffic;

import static java.util.stream.Collectors.joining;

import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One logged statement, taken apart into its shape and its values.
 *
 * @param parts its tokens, with one space wherever it had space or comments
 */
public record Statement(List<Part> parts) {
  public enum Kind {
    SYNTAX,
    SPACE,
    TEXT,
    NUMBER,
    PARAMETER
  }

  /**
   * A piece of a statement. Values and parameters can differ between executions of one shape,
   * unlike syntax and space.
   */
  public record Part(Kind kind, String text) {
    public boolean varies() {
      return kind != Kind.SYNTAX && kind != Kind.SPACE;
    }
  }

  private static final Pattern LIST = Pattern.compile("(?<=[(\\[] )\\?(?: , \\?)++(?= [)\\]])");
  private static final Pattern ROWS = Pattern.compile("\\( \\? \\)(?: , \\( \\? \\))++");
  private static final Set<String> END_OF_ORDER =
      Set.of("limit", "offset", "fetch", "having", "select", "for", "window");

  /**
   * The statements of a logged text. Throws {@link ScriptError} if a quote in it is never closed.
   */
  public static List<Statement> allIn(String sql) {
    List<Statement> statements = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    boolean inOrder = false;
    String last = "";
    for (Token token : Lexer.all(sql)) {
      if (!token.isSignificant()) {
        if (!parts.isEmpty() && parts.getLast().kind() != Kind.SPACE) {
          parts.add(new Part(Kind.SPACE, " "));
        }
        continue;
      }
      if (token.text().equals(";")) {
        end(parts, statements);
      } else {
        // A number in ORDER BY or GROUP BY names a column.
        boolean isPosition = inOrder && (last.equals("by") || last.equals(","));
        parts.add(
            switch (token.kind()) {
              case PARAMETER -> new Part(Kind.PARAMETER, token.text().substring(1));
              case NUMBER ->
                  new Part(
                      isPosition || !token.text().matches("[\\d.eE+-]+")
                          ? Kind.SYNTAX
                          : Kind.NUMBER,
                      token.text());
              case STRING ->
                  new Part(token.text().startsWith("'") ? Kind.TEXT : Kind.SYNTAX, token.text());
              default -> new Part(Kind.SYNTAX, token.text());
            });
      }
      last = token.folded();
      inOrder = last.equals("by") || (inOrder && !END_OF_ORDER.contains(last) && !last.equals(";"));
    }
    end(parts, statements);
    return statements;
  }

  /** Returns the statement's tokens in lower case, with a question mark for each value. */
  public List<String> tokens() {
    return parts.stream()
        .filter(part -> part.kind() != Kind.SPACE)
        .map(
            part ->
                part.varies() || Lexer.all(part.text()).getFirst().kind() == Token.Kind.STRING
                    ? "?"
                    : part.text().startsWith("\"")
                        ? part.text()
                        : part.text().toLowerCase(Locale.ROOT))
        .toList();
  }

  /**
   * Returns the text that all executions of a statement share. A list of values counts as one
   * value, however long it is.
   */
  public static String shape(List<String> tokens) {
    String text = String.join(" ", tokens);
    return text.contains("? , ?") || text.contains(") , (")
        ? ROWS.matcher(LIST.matcher(text).replaceAll("?")).replaceAll("( ? )")
        : text;
  }

  /**
   * The statement with each parameter replaced by its logged value, if the log has them all in
   * full.
   */
  Optional<Statement> bound(Map<String, Part> parameters) {
    List<Part> bound = new ArrayList<>();
    for (Part part : parts) {
      Part value = part.kind() == Kind.PARAMETER ? parameters.get(part.text()) : part;
      if (value == null) {
        return Optional.empty();
      }
      bound.add(value);
    }
    return Optional.of(new Statement(bound));
  }

  public String text() {
    return parts.stream()
        .map(part -> (part.kind() == Kind.PARAMETER ? "$" : "") + part.text())
        .collect(joining());
  }

  private static void end(List<Part> parts, List<Statement> statements) {
    if (!parts.isEmpty() && parts.getLast().kind() == Kind.SPACE) {
      parts.removeLast();
    }
    if (!parts.isEmpty()) {
      statements.add(new Statement(List.copyOf(parts)));
    }
    parts.clear();
  }
}
