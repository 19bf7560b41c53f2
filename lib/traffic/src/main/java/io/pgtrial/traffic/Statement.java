package io.pgtrial.traffic;

import static java.util.stream.Collectors.joining;

import io.pgtrial.sql.SqlScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One logged statement, taken apart into its shape and its values.
 *
 * @param parts its tokens, with one space wherever it had space or comments
 */
record Statement(List<Part> parts) {
  enum Kind {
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
  record Part(Kind kind, String text) {
    boolean varies() {
      return kind != Kind.SYNTAX && kind != Kind.SPACE;
    }
  }

  private static final Pattern NUMBER = Pattern.compile("\\d+(\\.\\d*)?([eE][-+]?\\d+)?");
  private static final Pattern LIST = Pattern.compile("(?<=[(\\[] )\\?(?: , \\?)++(?= [)\\]])");
  private static final Pattern ROWS = Pattern.compile("\\( \\? \\)(?: , \\( \\? \\))++");
  private static final Set<String> END_OF_ORDER =
      Set.of("limit", "offset", "fetch", "having", "select", "for", "window");

  /**
   * The statements of a logged text. Throws {@link ScriptError} if a quote in it is never closed.
   */
  static List<Statement> allIn(String sql) {
    List<Statement> statements = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    boolean inOrder = false;
    String last = "";
    int position = 0;
    int numberEnd = 0;
    for (String piece : SqlScanner.pieces(sql)) {
      int start = position;
      position += piece.length();
      if (start < numberEnd) {
        continue;
      }
      char first = piece.charAt(0);
      if (piece.equals(";")) {
        end(parts, statements);
        last = "";
        inOrder = false;
      } else if (SqlScanner.isSpace(piece)) {
        if (!parts.isEmpty() && parts.getLast().kind() != Kind.SPACE) {
          parts.add(new Part(Kind.SPACE, " "));
        }
      } else if (first >= '0' && first <= '9') {
        Matcher number = NUMBER.matcher(sql).region(start, sql.length());
        numberEnd = number.lookingAt() ? number.end() : position;
        boolean isParameter = last.equals("$") && sql.charAt(start - 1) == '$';
        if (isParameter) {
          parts.removeLast();
        }
        // A number in ORDER BY or GROUP BY names a column, and one that runs on into a word or
        // follows a dot is part of something longer.
        boolean isSyntax =
            (inOrder && (last.equals("by") || last.equals(",")))
                || last.equals(".")
                || (numberEnd < sql.length()
                    && Character.isUnicodeIdentifierPart(sql.charAt(numberEnd)));
        parts.add(
            new Part(
                isParameter ? Kind.PARAMETER : isSyntax ? Kind.SYNTAX : Kind.NUMBER,
                sql.substring(start, numberEnd)));
        last = "0";
      } else {
        // A quoted text with a prefix, such as X'1F', cannot become a parameter.
        boolean isText =
            first == '\''
                && !(start > 0
                    && last.matches("[bxn&]")
                    && !Character.isWhitespace(sql.charAt(start - 1)));
        parts.add(new Part(isText ? Kind.TEXT : Kind.SYNTAX, piece));
        last = first == '"' || isText ? piece : piece.toLowerCase(Locale.ROOT);
        inOrder = last.equals("by") || (inOrder && !END_OF_ORDER.contains(last));
      }
    }
    end(parts, statements);
    return statements;
  }

  /** Returns the statement's tokens in lower case, with a question mark for each value. */
  List<String> tokens() {
    return parts.stream()
        .filter(part -> part.kind() != Kind.SPACE)
        .map(
            part ->
                part.varies() || SqlScanner.isString(part.text())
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
  static String shape(List<String> tokens) {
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

  String text() {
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
