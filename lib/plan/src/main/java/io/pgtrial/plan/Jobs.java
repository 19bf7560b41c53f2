package io.pgtrial.plan;

import static java.util.stream.Collectors.joining;

import io.pgtrial.document.Values;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes the job of each type of workload from its keys. */
final class Jobs {
  private static final int MOST_ORDER_LINES = 15;

  private Jobs() {}

  /** One built-in statement on the scan table. */
  static Job scan(WorkloadType type, Values values) {
    long keys = values.get(Tables.SELECTIVITY);
    String text =
        BuiltIns.text(
            type.toString(),
            Map.of(
                "selected_keys",
                keys,
                "selected_rows",
                Math.max(1, values.get(Tables.ROWS) * keys / Tables.KEY_VALUES)));
    return Scripts.job(List.of(new Script(type.toString(), text, 1, true)), Map.of(), values);
  }

  /** One of pgbench's built-in scripts. */
  static Job pgbench(WorkloadType type, Values values) {
    return Scripts.job(
        List.of(new Script(type.toString(), BuiltIns.text(type.toString(), Map.of()), 1, false)),
        variables(values),
        values);
  }

  static Job sql(Values values) {
    return Scripts.job(values.find(ScriptReader.QUERY).stream().toList(), Map.of(), values);
  }

  static Job script(Values values) {
    return Scripts.job(
        values.find(ScriptReader.SCRIPTS).orElse(List.of()), variables(values), values);
  }

  static Job queries(Values values) {
    return Queries.job(values.find(QueryReader.QUERIES).orElse(List.of()), values);
  }

  /** The five transactions in TPC-C's mix. */
  static Job orderEntry(Values values) {
    Map<String, String> parts =
        Map.of(
            "choose_home",
            BuiltIns.text("order-entry/choose-home", Map.of()).strip(),
            "choose_customer",
            BuiltIns.text("order-entry/choose-customer", Map.of()).strip(),
            "choose_lines",
            forEachLine(
                line -> BuiltIns.text("order-entry/choose-line", Map.of("line", line)).strip(),
                "\n"),
            "items",
            forEachLine(line -> ":item" + line, ", "),
            "suppliers",
            forEachLine(line -> ":supplier" + line, ", "),
            "quantities",
            forEachLine(line -> ":quantity" + line, ", "));
    BiFunction<String, Integer, Script> script =
        (name, weight) ->
            new Script(name, BuiltIns.text("order-entry/" + name, parts), weight, false);
    return Scripts.job(
        List.of(
            script.apply(Generated.NEW_ORDER, 45),
            script.apply("payment", 43),
            script.apply("order-status", 4),
            script.apply("delivery", 4),
            script.apply("stock-level", 4)),
        Map.of(
            "warehouses",
            values.get(Tables.WAREHOUSES).toString(),
            "clients",
            values.get(WorkloadKeys.CLIENTS).toString()),
        values);
  }

  /** The 22 queries, with the values that TPC-H gives for validation. */
  static Job analytics(Values values) {
    List<String> texts =
        BuiltIns.statements(
            "analytics",
            Map.of(
                "scale_factor",
                BigDecimal.valueOf(values.get(Tables.SCALE_FACTOR)).toPlainString()));
    return Queries.job(
        IntStream.range(0, texts.size())
            .mapToObj(
                index ->
                    new Query(
                        String.format(Locale.ROOT, "q%02d", index + 1),
                        texts.get(index),
                        List.of(List.of()),
                        1))
            .toList(),
        values);
  }

  private static Map<String, String> variables(Values values) {
    Map<String, String> variables = new LinkedHashMap<>();
    values.find(Tables.SCALE).ifPresent(scale -> variables.put("scale", scale.toString()));
    values.find(ScriptReader.VARIABLES).ifPresent(variables::putAll);
    return variables;
  }

  private static String forEachLine(IntFunction<String> text, String separator) {
    return IntStream.rangeClosed(1, MOST_ORDER_LINES).mapToObj(text).collect(joining(separator));
  }
}
