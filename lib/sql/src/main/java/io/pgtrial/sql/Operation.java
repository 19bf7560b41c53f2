package io.pgtrial.sql;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The operators and functions of expressions. */
public enum Operation {
  OR,
  AND,
  NOT,
  IS,
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_OR_EQUAL,
  BIT_OR,
  BIT_XOR,
  BIT_AND,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MOD(2, 2, "mod"),
  ABS(1, 1, "abs"),
  DEBUG(1, 1, "debug"),
  DOUBLE(1, 1, "double"),
  INT(1, 1, "int"),
  EXP(1, 1, "exp"),
  LN(1, 1, "ln"),
  SQRT(1, 1, "sqrt"),
  PI(0, 0, "pi"),
  POW(2, 2, "pow"),
  GREATEST(1, 16, "greatest"),
  LEAST(1, 16, "least"),
  HASH_FNV1A(1, 2, "hash_fnv1a"),
  HASH_MURMUR2(1, 2, "hash_murmur2"),
  PERMUTE(2, 3, "permute"),
  RANDOM(2, 2, "random"),
  RANDOM_EXPONENTIAL(3, 3, "random_exponential"),
  RANDOM_GAUSSIAN(3, 3, "random_gaussian"),
  RANDOM_ZIPFIAN(3, 3, "random_zipfian");

  final int minArguments;
  final int maxArguments;
  private final @Nullable String functionName;

  Operation() {
    this(0, 0, null);
  }

  Operation(int minArguments, int maxArguments, @Nullable String functionName) {
    this.minArguments = minArguments;
    this.maxArguments = maxArguments;
    this.functionName = functionName;
  }

  static Map<String, Operation> functions() {
    Map<String, Operation> functions = new TreeMap<>(Map.of("hash", HASH_MURMUR2, "power", POW));
    for (Operation operation : values()) {
      if (operation.functionName != null) {
        functions.put(operation.functionName, operation);
      }
    }
    return functions;
  }

  /** Whether the last argument is a seed, which defaults to the variable {@code default_seed}. */
  boolean takesSeed() {
    return this == HASH_FNV1A || this == HASH_MURMUR2 || this == PERMUTE;
  }
}
