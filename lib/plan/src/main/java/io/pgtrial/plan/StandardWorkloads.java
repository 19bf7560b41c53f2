package io.pgtrial.plan;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Reads the keys of {@code order-entry} and {@code analytics}, and supplies their scripts and
 * queries.
 */
final class StandardWorkloads {
  private static final long DEFAULT_WAREHOUSES = 4;
  private static final long MAX_WAREHOUSES = 10_000;
  private static final long BYTES_FOR_A_WAREHOUSE = 95 << 20;

  private static final double DEFAULT_SCALE_FACTOR = 0.1;

  /** Below this scale factor, the generator would repeat a part's suppliers. */
  private static final double LEAST_SCALE_FACTOR = 0.01;

  private static final long MAX_SCALE_FACTOR = 1000;
  private static final long BYTES_AT_SCALE_FACTOR_1 = 1400L << 20;

  private static final int MOST_ORDER_LINES = 15;

  private StandardWorkloads() {}

  static Generated tables(WorkloadType type, Sweep keys) {
    return new Generated(
        type,
        type == WorkloadType.ORDER_ENTRY
            ? (double) keys.get("warehouses").integer(1, MAX_WAREHOUSES).orElse(DEFAULT_WAREHOUSES)
            : keys.get("scale_factor")
                .number(LEAST_SCALE_FACTOR, MAX_SCALE_FACTOR)
                .orElse(DEFAULT_SCALE_FACTOR));
  }

  static long bytesOf(Generated tables) {
    return Math.round(
        tables.size()
            * (double)
                (tables.type() == WorkloadType.ORDER_ENTRY
                    ? BYTES_FOR_A_WAREHOUSE
                    : BYTES_AT_SCALE_FACTOR_1));
  }

  /**
   * The five transactions in TPC-C's mix. They use the variables {@code warehouses} and {@code
   * clients}.
   */
  static List<Script> orderEntry() {
    Map<String, String> parts =
        Map.of(
            "choose_home", BuiltIns.text("order-entry/choose-home", Map.of()).strip(),
            "choose_customer", BuiltIns.text("order-entry/choose-customer", Map.of()).strip(),
            "choose_lines",
                forEachLine(
                    line -> BuiltIns.text("order-entry/choose-line", Map.of("line", line)).strip(),
                    "\n"),
            "items", forEachLine(line -> ":item" + line, ", "),
            "suppliers", forEachLine(line -> ":supplier" + line, ", "),
            "quantities", forEachLine(line -> ":quantity" + line, ", "));
    BiFunction<String, Integer, Script> script =
        (name, weight) ->
            new Script(name, BuiltIns.text("order-entry/" + name, parts), weight, false);
    return List.of(
        script.apply(Generated.NEW_ORDER, 45),
        script.apply("payment", 43),
        script.apply("order-status", 4),
        script.apply("delivery", 4),
        script.apply("stock-level", 4));
  }

  /** The 22 queries, with the values that TPC-H gives for validation. */
  static List<Query> analytics(Generated tables) {
    List<String> texts =
        BuiltIns.statements(
            "analytics", Map.of("scale_factor", BigDecimal.valueOf(tables.size()).toPlainString()));
    return IntStream.range(0, texts.size())
        .mapToObj(
            index ->
                new Query(
                    String.format(Locale.ROOT, "q%02d", index + 1),
                    texts.get(index),
                    List.of(List.of()),
                    1))
        .toList();
  }

  private static String forEachLine(IntFunction<String> text, String separator) {
    return IntStream.rangeClosed(1, MOST_ORDER_LINES).mapToObj(text).collect(joining(separator));
  }
}
