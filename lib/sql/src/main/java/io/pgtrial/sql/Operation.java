package io.pgtrial.sql;

import io.pgtrial.api.Words;
import java.util.Map;
import java.util.TreeMap;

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
  MOD(2, 2),
  ABS(1, 1),
  DEBUG(1, 1),
  DOUBLE(1, 1),
  INT(1, 1),
  EXP(1, 1),
  LN(1, 1),
  SQRT(1, 1),
  PI(0, 0),
  POW(2, 2),
  GREATEST(1, 16),
  LEAST(1, 16),
  HASH_FNV1A(1, 2),
  HASH_MURMUR2(1, 2),
  PERMUTE(2, 3),
  RANDOM(2, 2),
  RANDOM_EXPONENTIAL(3, 3),
  RANDOM_GAUSSIAN(3, 3),
  RANDOM_ZIPFIAN(3, 3);

  final int minArguments;
  final int maxArguments;

  /** An operator, which cannot be called by its name. */
  Operation() {
    this(-1, -1);
  }

  Operation(int minArguments, int maxArguments) {
    this.minArguments = minArguments;
    this.maxArguments = maxArguments;
  }

  static Map<String, Operation> functions() {
    Map<String, Operation> functions = new TreeMap<>(Map.of("hash", HASH_MURMUR2, "power", POW));
    for (Operation operation : values()) {
      if (operation.minArguments >= 0) {
        functions.put(Words.of(operation), operation);
      }
    }
    return functions;
  }

  /** Whether the last argument is a seed, which defaults to the variable {@code default_seed}. */
  boolean takesSeed() {
    return this == HASH_FNV1A || this == HASH_MURMUR2 || this == PERMUTE;
  }
}
