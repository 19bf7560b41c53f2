package io.pgtrial.driver;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;

/** Seeded expressions, with few parentheses so that precedence matters. Many have no value. */
final class RandomExpressions {
  private static final List<String> ATOMS =
      List.of(
          "0",
          "1",
          "2",
          "3",
          "7",
          "63",
          "64",
          "1000003",
          "4294967296",
          "9223372036854775807",
          "-9223372036854775808",
          "0.5",
          "2.5",
          "3.",
          ".1",
          "1e15",
          "123456789.123456789",
          "1e-5",
          "1E300",
          "true",
          "FALSE",
          "null",
          "pi()");
  private static final List<String> OPERATORS =
      List.of(
          "+", "-", "*", "/", "%", "+", "-", "*", "|", "&", "#", "<<", ">>", "=", "<>", "!=", "<",
          "<=", ">", ">=", "and", "OR");

  /** abs gets no boolean: pgbench does not check, and returns whatever was in memory. */
  private static final List<String> FORMS =
      List.of(
          "(_)",
          "(_)",
          "- _",
          "+ _",
          "~ _",
          "not _",
          "_ is null",
          "_ IS NOT TRUE",
          "_ is false",
          "_ isnull",
          "_ notnull",
          "abs((_) + 0)",
          "int(_)",
          "double(_)",
          "sqrt(_)",
          "mod(_, _)",
          "least(_, _, _)",
          "greatest(_, _)",
          "debug(_)",
          "hash(_, _)",
          "hash_fnv1a(_, _)",
          "HASH_MURMUR2(_, _)",
          "permute(_, _, _)",
          "case when _ then _ end",
          "CASE WHEN _ THEN _ WHEN _ THEN _ ELSE _ END");

  private final RandomGenerator random;

  RandomExpressions(long seed) {
    random = new SplittableRandom(seed);
  }

  String next() {
    return expression(1 + random.nextInt(3));
  }

  private String expression(int depth) {
    if (depth == 0) {
      return pick(ATOMS);
    }
    String form = random.nextBoolean() ? "_ " + pick(OPERATORS) + " _" : pick(FORMS);
    return Pattern.compile("\\b_\\b")
        .matcher(form)
        .replaceAll(_ -> expression(random.nextInt(4) == 0 ? 0 : depth - 1));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
