package io.pgtrial.driver.evaluation;

import io.pgtrial.sql.Operation;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/** An operator or a function, applied to its arguments. A NULL argument gives NULL. */
final class Call implements Evaluator {
  private final Operation operation;
  private final Evaluator[] arguments;
  private final Value[] values;
  private final Prng random;
  private final Value result = new Value();

  Call(Operation operation, Evaluator[] arguments, Prng clientRandom) {
    this.operation = operation;
    this.arguments = arguments;
    this.values = new Value[arguments.length];
    // permute reseeds its generator, which must not disturb the client's.
    this.random = operation == Operation.PERMUTE ? new Prng(0) : clientRandom;
  }

  @Override
  public Value evaluate() {
    boolean anyNull = false;
    for (int index = 0; index < arguments.length; index++) {
      Value value = arguments[index].evaluate();
      if (index == 0 && decidesAlone(value)) {
        return value;
      }
      values[index] = value;
      anyNull |= value.isNull();
    }
    if (anyNull && operation != Operation.IS) {
      result.setNull();
      return result;
    }
    try {
      apply();
    } catch (ArithmeticException e) {
      throw new EvaluationError(integer(1) == 0 ? "division by zero" : "integer overflow");
    }
    return result;
  }

  /** AND and OR leave their second argument unevaluated when the first is NULL or settles it. */
  private boolean decidesAlone(Value first) {
    return (operation == Operation.AND || operation == Operation.OR)
        && (first.isNull() || first.asBoolean() == (operation == Operation.OR));
  }

  private void apply() {
    switch (operation) {
      case AND, OR -> result.set(values[1].asBoolean());
      case NOT -> result.set(!values[0].asBoolean());
      case IS ->
          result.set(
              values[0].type() == values[1].type() && values[0].isTrue() == values[1].isTrue());
      case EQUAL -> result.set(anyDouble() ? real(0) == real(1) : integer(0) == integer(1));
      case NOT_EQUAL -> result.set(anyDouble() ? real(0) != real(1) : integer(0) != integer(1));
      case LESS -> result.set(anyDouble() ? real(0) < real(1) : integer(0) < integer(1));
      case LESS_OR_EQUAL -> result.set(anyDouble() ? real(0) <= real(1) : integer(0) <= integer(1));
      case BIT_OR -> result.set(integer(0) | integer(1));
      case BIT_XOR -> result.set(integer(0) ^ integer(1));
      case BIT_AND -> result.set(integer(0) & integer(1));
      case SHIFT_LEFT -> result.set(integer(0) << integer(1));
      case SHIFT_RIGHT -> result.set(integer(0) >> integer(1));
      case ADD -> fold(Math::addExact, Double::sum);
      case SUBTRACT -> fold(Math::subtractExact, (left, right) -> left - right);
      case MULTIPLY -> fold(Math::multiplyExact, (left, right) -> left * right);
      case DIVIDE -> fold(Math::divideExact, (left, right) -> left / right);
      case GREATEST -> fold(Math::max, (left, right) -> left > right ? left : right);
      case LEAST -> fold(Math::min, (left, right) -> left < right ? left : right);
      case MOD -> result.set(integer(0) % integer(1));
      case ABS -> absolute();
      case DEBUG -> result.set(values[0]);
      case DOUBLE -> result.set(real(0));
      case INT -> result.set(integer(0));
      case EXP -> result.set(Math.exp(real(0)));
      case LN -> result.set(Math.log(real(0)));
      case SQRT -> result.set(Math.sqrt(real(0)));
      case PI -> result.set(Math.PI);
      case POW -> result.set(Math.pow(real(0), real(1)));
      case HASH_FNV1A -> result.set(Hashes.fnv1a(integer(0), integer(1)));
      case HASH_MURMUR2 -> result.set(Hashes.murmur2(integer(0), integer(1)));
      case PERMUTE -> result.set(Hashes.permute(integer(0), integer(1), integer(2), random));
      case RANDOM -> result.set(integer(0) + random.upTo(range() - 1));
      case RANDOM_EXPONENTIAL ->
          result.set(integer(0) + Distributions.exponential(random, range(), real(2)));
      case RANDOM_GAUSSIAN ->
          result.set(integer(0) + Distributions.gaussian(random, range(), real(2)));
      case RANDOM_ZIPFIAN ->
          result.set(integer(0) + Distributions.zipfian(random, range(), real(2)));
    }
  }

  /** Combines the arguments from the left: as doubles if any is one, otherwise as integers. */
  private void fold(LongBinaryOperator onIntegers, DoubleBinaryOperator onDoubles) {
    if (anyDouble()) {
      double total = real(0);
      for (int index = 1; index < values.length; index++) {
        total = onDoubles.applyAsDouble(total, real(index));
      }
      result.set(total);
    } else {
      long total = integer(0);
      for (int index = 1; index < values.length; index++) {
        total = onIntegers.applyAsLong(total, integer(index));
      }
      result.set(total);
    }
  }

  private void absolute() {
    if (anyDouble()) {
      result.set(real(0) < 0 ? -real(0) : real(0));
    } else {
      result.set(Math.abs(integer(0)));
    }
  }

  private boolean anyDouble() {
    for (Value value : values) {
      if (value.isDouble()) {
        return true;
      }
    }
    return false;
  }

  private long range() {
    return Distributions.count(integer(0), integer(1));
  }

  private long integer(int index) {
    return values[index].asInteger();
  }

  private double real(int index) {
    return values[index].asDouble();
  }
}
