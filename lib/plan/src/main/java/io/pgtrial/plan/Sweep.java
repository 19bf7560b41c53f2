package io.pgtrial.plan;

import io.pgtrial.api.run.ScenarioName;
import io.pgtrial.document.Field;
import io.pgtrial.document.Node;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A workload with one value chosen for each key that was given as a list. */
record Sweep(Field workload, Map<String, Field> chosen) {
  /** The keys that can be swept, in the order in which a scenario's name has them. */
  private static final List<String> KEYS =
      List.of(
          "cache",
          "clients",
          "disk",
          "rate",
          "rows",
          "scale",
          "scale_factor",
          "selectivity",
          "warehouses");

  /** The plan's {@code disk} stands in for a workload that has none. */
  static List<Sweep> expand(Field workload, Field diskOfPlan, int limit) {
    Map<String, List<Field>> axes = new LinkedHashMap<>();
    for (String key : KEYS) {
      Field field =
          key.equals("disk") && !workload.get(key).isPresent() ? diskOfPlan : workload.get(key);
      if (field.node() instanceof Node.Sequence) {
        List<Field> values = field.items();
        Set<String> seen = new HashSet<>();
        values.stream()
            .filter(value -> !seen.add(written(key, value.required())))
            .forEach(value -> value.reject("this value is in the list twice"));
        axes.put(key, values);
      } else if (key.equals("rate") && searchesRate(workload)) {
        axes.put(
            key,
            List.of(
                workload
                    .get(key)
                    .holding(new Node.Scalar(Scenario.UNLIMITED, true, Node.NO_LINE))));
      }
    }
    Optional<List<Map<String, Field>>> all = Combinations.of(axes, limit);
    if (all.isEmpty()) {
      workload.reject(
          "a plan has at most " + PlanReader.MAX_SCENARIOS + " scenarios; sweep fewer values");
    }
    return all.orElse(List.of()).stream().map(chosen -> new Sweep(workload, chosen)).toList();
  }

  Field get(String key) {
    return chosen.getOrDefault(key, workload.get(key));
  }

  boolean searchesRate() {
    return searchesRate(workload);
  }

  String scenarioName() {
    return new ScenarioName(
            chosen.entrySet().stream()
                .map(
                    choice ->
                        new ScenarioName.Value(
                            choice.getKey(), written(choice.getKey(), choice.getValue())))
                .toList())
        .toString();
  }

  /**
   * Writes a value for a scenario's name. A decimal comma becomes a point, since commas separate
   * the values.
   */
  private static String written(String key, Field value) {
    Optional<String> text = key.equals("disk") ? Disk.read(value).map(Disk::label) : value.name();
    return ScenarioName.normalize(text.orElse("")).replace(',', '.');
  }

  private static boolean searchesRate(Field workload) {
    return workload.get("rate").node() instanceof Node.Scalar rate
        && rate.text().strip().equalsIgnoreCase("auto");
  }
}
