package io.pgtrial.sql;

import java.util.List;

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
}
