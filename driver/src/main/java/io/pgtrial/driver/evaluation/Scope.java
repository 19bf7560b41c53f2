package io.pgtrial.driver.evaluation;

import io.pgtrial.sql.Expression;
import io.pgtrial.sql.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One client's variables and random state, and the compiler of expressions over them. */
public final class Scope {
  private final Map<String, Variable> variables = new HashMap<>();
  private final Prng random;

  public Scope(Prng random) {
    this.random = random;
  }

  public Prng random() {
    return random;
  }

  /** The variable of that name, which may not have been set yet. */
  public Variable variable(String name) {
    return variables.computeIfAbsent(name, Variable::new);
  }

  public Evaluator compile(Expression expression) {
    return switch (expression) {
      case Expression.NullConstant _ -> constant(Value::setNull);
      case Expression.BooleanConstant(boolean value) -> constant(cell -> cell.set(value));
      case Expression.IntegerConstant(long value) -> constant(cell -> cell.set(value));
      case Expression.DoubleConstant(double value) -> constant(cell -> cell.set(value));
      case Expression.Variable(String name) -> variable(name)::value;
      case Expression.Case(var condition, var result, var otherwise) ->
          choice(compile(condition), compile(result), compile(otherwise));
      case Expression.Call(Operation operation, List<Expression> arguments) ->
          new Call(
              operation, arguments.stream().map(this::compile).toArray(Evaluator[]::new), random);
    };
  }

  private static Evaluator constant(Consumer<Value> setter) {
    Value cell = new Value();
    setter.accept(cell);
    return () -> cell;
  }

  private static Evaluator choice(Evaluator condition, Evaluator result, Evaluator otherwise) {
    return () -> condition.evaluate().isTrue() ? result.evaluate() : otherwise.evaluate();
  }
}
