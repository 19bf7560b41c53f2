package io.pgtrial.sql;

import io.pgtrial.document.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/** Parses the rest of a line as an expression, by precedence climbing. */
final class ExpressionParser {
  private static final Pattern TOKEN =
      Pattern.compile(
          ":?"
              + ScriptParser.NAME
              + "|(\\d++(\\.\\d*+)?|\\.\\d++)([eE][-+]?\\d++)?"
              + "|<>|!=|<=|>=|<<|>>|[-+*/%=<>&|#~(),]");
  private static final String END_OF_LINE = "the end of the line";
  private static final String MIN_INTEGER_DIGITS = "9223372036854775808";
  private static final Map<String, Operation> FUNCTIONS = Operation.functions();

  /** These two limits keep the recursion of parsing and evaluating shallow. */
  private static final int MAX_NESTING = 100;

  private static final int MAX_TOKENS = 1000;

  /** The levels of operator precedence, from the loosest to the tightest. */
  private enum Precedence {
    NONE,
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    BITWISE,
    SUM,
    PRODUCT,
    SIGN
  }

  private record Infix(Precedence precedence, BinaryOperator<Expression> build) {
    Infix(Precedence precedence, Operation operation) {
      this(precedence, (left, right) -> call(operation, left, right));
    }
  }

  private static final Map<String, Infix> INFIXES =
      Map.ofEntries(
          Map.entry("or", new Infix(Precedence.OR, Operation.OR)),
          Map.entry("and", new Infix(Precedence.AND, Operation.AND)),
          Map.entry("=", new Infix(Precedence.COMPARISON, Operation.EQUAL)),
          Map.entry("<>", new Infix(Precedence.COMPARISON, Operation.NOT_EQUAL)),
          Map.entry("!=", new Infix(Precedence.COMPARISON, Operation.NOT_EQUAL)),
          Map.entry("<", new Infix(Precedence.COMPARISON, Operation.LESS)),
          Map.entry("<=", new Infix(Precedence.COMPARISON, Operation.LESS_OR_EQUAL)),
          Map.entry(">", new Infix(Precedence.COMPARISON, (a, b) -> call(Operation.LESS, b, a))),
          Map.entry(
              ">=",
              new Infix(Precedence.COMPARISON, (a, b) -> call(Operation.LESS_OR_EQUAL, b, a))),
          Map.entry("|", new Infix(Precedence.BITWISE, Operation.BIT_OR)),
          Map.entry("#", new Infix(Precedence.BITWISE, Operation.BIT_XOR)),
          Map.entry("&", new Infix(Precedence.BITWISE, Operation.BIT_AND)),
          Map.entry("<<", new Infix(Precedence.BITWISE, Operation.SHIFT_LEFT)),
          Map.entry(">>", new Infix(Precedence.BITWISE, Operation.SHIFT_RIGHT)),
          Map.entry("+", new Infix(Precedence.SUM, Operation.ADD)),
          Map.entry("-", new Infix(Precedence.SUM, Operation.SUBTRACT)),
          Map.entry("*", new Infix(Precedence.PRODUCT, Operation.MULTIPLY)),
          Map.entry("/", new Infix(Precedence.PRODUCT, Operation.DIVIDE)),
          Map.entry("%", new Infix(Precedence.PRODUCT, Operation.MOD)));

  private final Cursor cursor;
  private int tokens;
  private int nesting;

  /** The next token, which is in lower case unless it is a variable. */
  private String token = END_OF_LINE;

  private ExpressionParser(Cursor cursor) {
    this.cursor = cursor;
  }

  static Expression parse(Cursor cursor) {
    ExpressionParser parser = new ExpressionParser(cursor);
    parser.advance();
    Expression expression = parser.expression(Precedence.NONE);
    if (!parser.token.equals(END_OF_LINE)) {
      throw parser.expected("an operator");
    }
    return expression;
  }

  /** An expression whose operators all bind tighter than {@code floor}. */
  private Expression expression(Precedence floor) {
    if (++nesting > MAX_NESTING) {
      throw cursor.error("the expression is nested more than " + MAX_NESTING + " deep");
    }
    Expression left = operand();
    while (true) {
      Infix infix = INFIXES.get(token);
      if (infix != null && infix.precedence().compareTo(floor) > 0) {
        advance();
        left = infix.build().apply(left, expression(infix.precedence()));
        Infix next = INFIXES.get(token);
        if (infix.precedence() == Precedence.COMPARISON
            && next != null
            && next.precedence() == Precedence.COMPARISON) {
          throw cursor.error("comparisons cannot be chained; use parentheses or AND");
        }
      } else if (Precedence.IS.compareTo(floor) > 0
          && Set.of("is", "isnull", "notnull").contains(token)) {
        left = test(left);
      } else {
        nesting--;
        return left;
      }
    }
  }

  private Expression test(Expression value) {
    String word = advance();
    boolean negated = word.equals("notnull") || (word.equals("is") && accept("not"));
    if (word.equals("is") && !Set.of("null", "true", "false").contains(token)) {
      throw expected("NULL, TRUE or FALSE");
    }
    Expression test =
        call(Operation.IS, value, word.equals("is") ? operand() : new Expression.NullConstant());
    return negated ? call(Operation.NOT, test) : test;
  }

  private Expression operand() {
    if (token.equals(END_OF_LINE)) {
      throw expected("a value");
    }
    String first = advance();
    return switch (first) {
      case "null" -> new Expression.NullConstant();
      case "true", "false" -> new Expression.BooleanConstant(first.equals("true"));
      case "not" -> call(Operation.NOT, expression(Precedence.NOT));
      case "~" ->
          call(
              Operation.BIT_XOR,
              new Expression.IntegerConstant(~0L),
              expression(Precedence.BITWISE));
      case "+" -> expression(Precedence.SIGN);
      case "-" ->
          accept(MIN_INTEGER_DIGITS)
              ? new Expression.IntegerConstant(Long.MIN_VALUE)
              : call(
                  Operation.SUBTRACT,
                  new Expression.IntegerConstant(0),
                  expression(Precedence.SIGN));
      case "(" -> followedBy(")");
      case "case" -> whenClauses();
      case String variable when variable.startsWith(":") ->
          new Expression.Variable(variable.substring(1));
      case String number when number.matches("[\\d.].*") -> number(number);
      case String name when name.matches(ScriptParser.NAME) -> function(name);
      default -> throw cursor.error("expected a value, found " + first);
    };
  }

  private Expression whenClauses() {
    require("when");
    Expression condition = followedBy("then");
    Expression result = expression(Precedence.NONE);
    if (token.equals("when")) {
      return new Expression.Case(condition, result, whenClauses());
    }
    if (accept("else")) {
      return new Expression.Case(condition, result, followedBy("end"));
    }
    require("end");
    return new Expression.Case(condition, result, new Expression.NullConstant());
  }

  private Expression function(String name) {
    if (!accept("(")) {
      throw cursor.error(
          "expected a value, found %s. A variable is written :%s".formatted(name, name));
    }
    Operation operation = FUNCTIONS.get(name);
    if (operation == null) {
      throw cursor.error(
          "unknown function " + name + ". " + Spelling.suggest(name, FUNCTIONS.keySet()));
    }
    List<Expression> arguments = new ArrayList<>();
    if (!accept(")")) {
      do {
        arguments.add(expression(Precedence.NONE));
      } while (accept(","));
      require(")");
    }
    int least = operation.minArguments;
    int most = operation.maxArguments;
    if (arguments.size() < least || arguments.size() > most) {
      throw cursor.error(
          "%s takes %s arguments, found %s"
              .formatted(
                  name,
                  least == most ? String.valueOf(least) : least + " to " + most,
                  arguments.size()));
    }
    if (operation.takesSeed() && arguments.size() < most) {
      arguments.add(new Expression.Variable("default_seed"));
    }
    return new Expression.Call(operation, List.copyOf(arguments));
  }

  private Expression number(String text) {
    if (text.matches("\\d+")) {
      try {
        return new Expression.IntegerConstant(Long.parseLong(text));
      } catch (NumberFormatException _) {
        throw cursor.error(text + " is too large for an integer");
      }
    }
    double value = Double.parseDouble(text);
    if (Double.isInfinite(value) || (value == 0 && text.matches("[0.]*[1-9].*"))) {
      throw cursor.error(text + " is out of range for a double");
    }
    return new Expression.DoubleConstant(value);
  }

  private Expression followedBy(String closer) {
    Expression expression = expression(Precedence.NONE);
    require(closer);
    return expression;
  }

  private void require(String wanted) {
    if (!accept(wanted)) {
      throw expected(wanted);
    }
  }

  private boolean accept(String wanted) {
    boolean found = token.equals(wanted);
    if (found) {
      advance();
    }
    return found;
  }

  /** Moves on by one token, and returns the one passed. */
  private String advance() {
    if (++tokens > MAX_TOKENS) {
      throw cursor.error("the expression has more than " + MAX_TOKENS + " parts");
    }
    String passed = token;
    if (ScriptParser.atEndOfCommand(cursor)) {
      token = END_OF_LINE;
    } else {
      String text =
          cursor
              .accept(TOKEN)
              .orElseThrow(() -> cursor.error("unexpected character " + cursor.peek()));
      token = text.startsWith(":") ? text : text.toLowerCase(Locale.ROOT);
    }
    return passed;
  }

  private ScriptError expected(String what) {
    return cursor.error("expected " + what + ", found " + token);
  }

  private static Expression call(Operation operation, Expression... arguments) {
    return new Expression.Call(operation, List.of(arguments));
  }
}
