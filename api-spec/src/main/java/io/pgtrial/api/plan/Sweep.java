package io.pgtrial.api.plan;

import static java.util.stream.Collectors.joining;

import io.pgtrial.api.document.Field;
import io.pgtrial.api.document.Node;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A workload with one value chosen for each key that was given as a list. */
record Sweep(Field workload, Map<String, Field> chosen) {
  /** In the order of a scenario's name. */
  private static final List<String> KEYS =
      List.of("cache", "clients", "rate", "rows", "scale", "selectivity");

  static List<Sweep> expand(Field workload, int limit) {
    Map<String, List<Field>> axes = new LinkedHashMap<>();
    for (String key : KEYS) {
      if (workload.get(key).node() instanceof Node.Sequence) {
        List<Field> values = workload.get(key).items();
        Set<String> seen = new HashSet<>();
        values.stream()
            .filter(value -> !seen.add(written(value.required())))
            .forEach(value -> value.reject("this value is in the list twice"));
        axes.put(key, values);
      }
    }
    Optional<List<Map<String, Field>>> all = Combinations.of(axes, limit);
    if (all.isEmpty()) {
      workload.reject("the plan has too many scenarios; sweep fewer values");
    }
    return all.orElse(List.of()).stream().map(chosen -> new Sweep(workload, chosen)).toList();
  }

  Field get(String key) {
    return chosen.getOrDefault(key, workload.get(key));
  }

  String scenarioName() {
    return chosen.isEmpty()
        ? Scenario.UNSWEPT
        : chosen.entrySet().stream()
            .map(choice -> choice.getKey() + "=" + written(choice.getValue()))
            .collect(joining(","));
  }

  private static String written(Field value) {
    return normalize(value.text().orElse(""));
  }

  /** Text as it stands in a scenario's name. */
  static String normalize(String text) {
    return text.replaceAll("[\\s_]", "").toLowerCase(Locale.ROOT);
  }
}
