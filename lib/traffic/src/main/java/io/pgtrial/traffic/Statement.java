package io.pgtrial.traffic;

import static java.util.stream.Collectors.joining;

import io.pgtrial.sql.Lexer;
import io.pgtrial.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One logged statement, taken apart into its shape and its values.
 *
 * @param parts its tokens, with one space wherever it had space or comments. A planner's hint is
 *     kept as a part of the kind {@code SPACE}, so it does not change the shape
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

  private static final Part SPACE = new Part(Kind.SPACE, " ");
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
    int depth = 0;
    for (Token token : Lexer.all(sql)) {
      if (!token.isSignificant()) {
        addSpace(parts, token);
        continue;
      }
      if (token.text().equals(";") && depth <= 0) {
        end(parts, statements);
        depth = 0;
      } else {
        depth += nesting(parts, last, token, depth);
        if (token.text().startsWith("'") && last.endsWith("'") && parts.getLast().equals(SPACE)) {
          // Two strings are one if a line ends between them.
          parts.set(parts.size() - 1, new Part(Kind.SPACE, "\n"));
        }
        // A number in ORDER BY or GROUP BY names a column.
        boolean isPosition = inOrder && (last.equals("by") || last.equals(","));
        parts.add(
            switch (token.kind()) {
              case PARAMETER -> new Part(Kind.PARAMETER, token.text().substring(1));
              case NUMBER ->
                  new Part(
                      isPosition || !isDecimal(token.text()) ? Kind.SYNTAX : Kind.NUMBER,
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
                part.varies() || isString(part.text())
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

  /** The statement with each parameter replaced by its value, if there is one for each. */
  Optional<Statement> bound(List<@Nullable String> values) {
    List<Part> bound = new ArrayList<>();
    for (Part part : parts) {
      Part value = part.kind() == Kind.PARAMETER ? valueOf(part, values) : part;
      if (value == null) {
        return Optional.empty();
      }
      bound.add(value);
    }
    return Optional.of(new Statement(bound));
  }

  /** Returns about how long the text is once each parameter has been replaced by its value. */
  long lengthWith(List<@Nullable String> values) {
    long length = 0;
    for (Part part : parts) {
      int number = part.kind() == Kind.PARAMETER ? numberOf(part) : 0;
      String value = number >= 1 && number <= values.size() ? values.get(number - 1) : null;
      length += (value == null ? part.text() : value).length();
    }
    return length;
  }

  public String text() {
    return parts.stream()
        .map(part -> (part.kind() == Kind.PARAMETER ? "$" : "") + part.text())
        .collect(joining());
  }

  static String quote(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  private static @Nullable Part valueOf(Part parameter, List<@Nullable String> values) {
    int number = numberOf(parameter);
    if (number < 1 || number > values.size()) {
      return null;
    }
    String value = values.get(number - 1);
    return value == null ? new Part(Kind.SYNTAX, "NULL") : new Part(Kind.TEXT, quote(value));
  }

  private static int numberOf(Part parameter) {
    return new Token(Token.Kind.PARAMETER, "$" + parameter.text()).number();
  }

  private static void addSpace(List<Part> parts, Token token) {
    if (!parts.isEmpty() && parts.getLast().kind() != Kind.SPACE) {
      parts.add(SPACE);
    }
    if (token.text().startsWith("/*+")) {
      parts.add(new Part(Kind.SPACE, token.text() + " "));
    }
  }

  /** A CREATE may hold statements, in a rule's parentheses or after BEGIN ATOMIC. */
  private static int nesting(List<Part> parts, String last, Token token, int depth) {
    if (parts.isEmpty() || !parts.getFirst().text().equalsIgnoreCase("create")) {
      return 0;
    }
    return switch (token.folded()) {
      case "(" -> 1;
      case "atomic" -> last.equals("begin") ? 1 : 0;
      case "case" -> depth > 0 ? 1 : 0;
      case ")", "end" -> depth > 0 ? -1 : 0;
      default -> 0;
    };
  }

  private static boolean isDecimal(String number) {
    for (int index = 0; index < number.length(); index++) {
      if ("0123456789.eE+-".indexOf(number.charAt(index)) < 0) {
        return false;
      }
    }
    return true;
  }

  private static boolean isString(String token) {
    return token.endsWith("'") || (token.startsWith("$") && token.length() > 1);
  }

  private static void end(List<Part> parts, List<Statement> statements) {
    while (!parts.isEmpty() && parts.getLast().kind() == Kind.SPACE) {
      parts.removeLast();
    }
    if (!parts.isEmpty()) {
      statements.add(new Statement(List.copyOf(parts)));
    }
    parts.clear();
  }
}
