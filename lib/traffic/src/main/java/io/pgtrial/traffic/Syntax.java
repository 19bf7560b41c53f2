package io.pgtrial.traffic;

import io.pgtrial.traffic.Statement.Kind;
import io.pgtrial.traffic.Statement.Part;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the constants that belong to a statement's syntax, so that no parameter can stand for them:
 * a type's size, a column's position, a count of rows, and a string that is written in pieces.
 */
final class Syntax {
  private static final Set<String> WITH_A_SIZE =
      Set.of(
          "numeric",
          "decimal",
          "dec",
          "float",
          "char",
          "character",
          "varchar",
          "nchar",
          "varying",
          "bit",
          "varbit",
          "time",
          "timetz",
          "timestamp",
          "timestamptz",
          "interval",
          "second",
          "current_time",
          "current_timestamp",
          "localtime",
          "localtimestamp");
  private static final Set<String> BEFORE_POSITIONS = Set.of("rollup", "cube", "sets");
  private static final Set<String> END_OF_POSITIONS =
      Set.of("limit", "offset", "fetch", "having", "select", "for", "window", "returning");
  private static final Set<String> BEFORE_AN_ITEM = Set.of("by", ",", "(", "[");
  private static final Set<String> BEFORE_A_CALL =
      Set.of("select", "distinct", "all", "not", "case", "lateral", "variadic", "values");

  private final List<Part> parts;

  /** The places of the parts that are no space. */
  private final int[] places;

  private Syntax(List<Part> parts) {
    this.parts = parts;
    this.places =
        IntStream.range(0, parts.size()).filter(at -> parts.get(at).kind() != Kind.SPACE).toArray();
  }

  /** Returns the parts, with each such constant as one of the kind {@code SYNTAX}. */
  static List<Part> fix(Statement statement) {
    return new Syntax(statement.parts()).fixed();
  }

  private List<Part> fixed() {
    List<Part> fixed = new ArrayList<>(parts);
    Deque<Boolean> outer = new ArrayDeque<>();
    boolean itemsAreSyntax = false;
    for (int at = 0; at < places.length; at++) {
      Part part = parts.get(places[at]);
      String word = word(at);
      boolean isItem = itemsAreSyntax && BEFORE_AN_ITEM.contains(word(at - 1));
      if (word.equals("(") || word.equals("[")) {
        outer.push(itemsAreSyntax);
        itemsAreSyntax = isItem || opensPositions(at) || opensASize(at);
      } else if (word.equals(")") || word.equals("]")) {
        itemsAreSyntax = !outer.isEmpty() && outer.pop();
      } else if (word.equals("by") || END_OF_POSITIONS.contains(word)) {
        itemsAreSyntax = word.equals("by");
      } else if (part.kind() == Kind.NUMBER
          ? isItem || isACountOrHasASign(at, itemsAreSyntax)
          : part.kind() == Kind.TEXT && (isString(at - 1) || isString(at + 1))) {
        fixed.set(places[at], new Part(Kind.SYNTAX, part.text()));
      }
    }
    return fixed;
  }

  private boolean isACountOrHasASign(int at, boolean itemsAreSyntax) {
    return Set.of("row", "rows").contains(word(at + 1))
        || (Set.of("-", "+").contains(word(at - 1)) && (itemsAreSyntax || word(0).equals("set")));
  }

  private boolean opensPositions(int at) {
    return BEFORE_POSITIONS.contains(word(at - 1))
        || (word(at - 1).equals("on") && word(at - 2).equals("distinct"));
  }

  /** A type is known by its name, or stands in a cast, a column's definition or a typed literal. */
  private boolean opensASize(int at) {
    if (!isName(at - 1)) {
      return word(at).equals("[") && word(at - 1).equals(")") && isInACast(at);
    }
    int name = at - 1;
    while (word(name - 1).equals(".")) {
      name -= 2;
    }
    return WITH_A_SIZE.contains(word(at - 1))
        || Set.of(":", "as").contains(word(name - 1))
        || (isName(name - 1)
            && !BEFORE_A_CALL.contains(word(name - 1))
            && !Set.of("in", "any", "array").contains(word(name))
            && Set.of("(", ",").contains(word(name - 2)))
        || (word(at + 2).equals(")") && isString(at + 3));
  }

  /** Whether the bracket follows a size, as in {@code ::varchar(9)[3]}. */
  private boolean isInACast(int bracket) {
    int opening = word(bracket - 3).equals("(") ? bracket - 3 : bracket - 5;
    return word(opening).equals("(") && isName(opening - 1) && opensASize(opening);
  }

  private boolean isName(int at) {
    String word = word(at);
    return !word.isEmpty()
        && (Character.isLetter(word.charAt(0)) || "\"_".indexOf(word.charAt(0)) >= 0);
  }

  private boolean isString(int at) {
    return word(at).endsWith("'");
  }

  private String word(int at) {
    return at < 0 || at >= places.length
        ? ""
        : parts.get(places[at]).text().toLowerCase(Locale.ROOT);
  }
}
