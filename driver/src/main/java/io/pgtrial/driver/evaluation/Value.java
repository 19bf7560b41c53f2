package io.pgtrial.driver.evaluation;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** A mutable cell that holds one value of the script language. */
public final class Value {
  private static final MathContext FIFTEEN_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);
  private static final double LONG_LIMIT = 0x1p63;

  enum Type {
    NULL,
    BOOLEAN,
    INTEGER,
    DOUBLE
  }

  private Type type = Type.NULL;

  /** This field also holds a boolean, as 0 or 1. */
  private long integer;

  private double real;

  public static Value of(long integer) {
    Value value = new Value();
    value.set(integer);
    return value;
  }

  void setNull() {
    type = Type.NULL;
  }

  void set(boolean value) {
    type = Type.BOOLEAN;
    integer = value ? 1 : 0;
  }

  void set(long value) {
    type = Type.INTEGER;
    integer = value;
  }

  void set(double value) {
    type = Type.DOUBLE;
    real = value;
  }

  void set(Value other) {
    type = other.type;
    integer = other.integer;
    real = other.real;
  }

  Type type() {
    return type;
  }

  boolean isNull() {
    return type == Type.NULL;
  }

  boolean isDouble() {
    return type == Type.DOUBLE;
  }

  /** Reads the value as a condition, in which NULL and zero are false. */
  public boolean isTrue() {
    return switch (type) {
      case NULL -> false;
      case BOOLEAN, INTEGER -> integer != 0;
      case DOUBLE -> real != 0;
    };
  }

  boolean asBoolean() {
    if (type != Type.BOOLEAN) {
      throw cannotBe("a boolean");
    }
    return integer != 0;
  }

  /** A double is rounded to the nearest integer, ties to even. */
  long asInteger() {
    if (type == Type.INTEGER) {
      return integer;
    }
    double rounded = Math.rint(asDouble());
    if (!(rounded >= -LONG_LIMIT && rounded < LONG_LIMIT)) {
      throw new EvaluationError(this + " is out of range for an integer");
    }
    return (long) rounded;
  }

  public double asDouble() {
    return switch (type) {
      case INTEGER -> (double) integer;
      case DOUBLE -> real;
      case NULL, BOOLEAN -> throw cannotBe("a number");
    };
  }

  /** Returns the text that stands for the value in SQL. */
  @Override
  public String toString() {
    return switch (type) {
      case NULL -> "NULL";
      case BOOLEAN -> String.valueOf(integer != 0);
      case INTEGER -> Long.toString(integer);
      case DOUBLE -> format(real);
    };
  }

  /**
   * Formats a number as C's {@code %.15g} does. Java's own {@code %g} keeps trailing zeros and
   * rounds twice.
   */
  private static String format(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    if (value == 0) {
      return 1 / value < 0 ? "-0" : "0";
    }
    BigDecimal digits = new BigDecimal(value).round(FIFTEEN_DIGITS).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    return exponent >= -4 && exponent < FIFTEEN_DIGITS.getPrecision()
        ? digits.toPlainString()
        : String.format(
            Locale.ROOT, "%se%+03d", digits.scaleByPowerOfTen(-exponent).toPlainString(), exponent);
  }

  private EvaluationError cannotBe(String wanted) {
    return new EvaluationError("cannot use " + this + " as " + wanted);
  }
}
