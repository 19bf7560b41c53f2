package io.pgtrial.sql;

import java.util.List;
import java.util.stream.Stream;

/** An expression of {@code \set} or {@code \if}. Operators are calls. */
public sealed interface Expression {
  record NullConstant() implements Expression {}

  record BooleanConstant(boolean value) implements Expression {}

  record IntegerConstant(long value) implements Expression {}

  record DoubleConstant(double value) implements Expression {}

  record Variable(String name) implements Expression {}

  record Call(Operation operation, List<Expression> arguments) implements Expression {}

  /** A CASE with one WHEN. Any further WHENs form a nested case in {@code otherwise}. */
  record Case(Expression condition, Expression result, Expression otherwise)
      implements Expression {}

  default Stream<String> variables() {
    return switch (this) {
      case Variable(String name) -> Stream.of(name);
      case Call call -> call.arguments().stream().flatMap(Expression::variables);
      case Case(var condition, var result, var otherwise) ->
          Stream.of(condition, result, otherwise).flatMap(Expression::variables);
      default -> Stream.empty();
    };
  }
}
