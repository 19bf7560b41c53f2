package io.pgtrial.plan;

import static java.util.Comparator.comparing;

import io.pgtrial.api.run.ScenarioName;
import io.pgtrial.document.Field;
import io.pgtrial.document.Given;
import io.pgtrial.document.Key;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** A workload with one value chosen for each key that was given as a list. */
record Sweep(String name, Given keys) {
  static List<Sweep> expand(Given workload, int limit) {
    Map<Key<?>, List<Field>> axes = new TreeMap<>(comparing(Key::name));
    for (Key<?> key : workload.swept()) {
      List<Field> values = workload.field(key).items();
      Set<String> seen = new HashSet<>();
      values.stream()
          .filter(value -> !seen.add(written(key, value)))
          .forEach(value -> value.reject("this value is in the list twice"));
      values.stream()
          .filter(value -> searches(key, value))
          .forEach(value -> value.reject("auto cannot be one of a list of rates"));
      axes.put(key, values);
    }
    if (workload.find(Scripts.RATE).filter(Rate::searched).isPresent()) {
      axes.put(Scripts.RATE, List.of(workload.field(Scripts.RATE)));
    }
    Optional<List<Map<Key<?>, Field>>> all = Combinations.of(axes, limit);
    if (all.isEmpty()) {
      workload
          .mapping()
          .reject(
              "a plan has at most " + PlanReader.MAX_SCENARIOS + " scenarios; sweep fewer values");
    }
    return all.orElse(List.of()).stream()
        .map(chosen -> new Sweep(name(chosen), workload.choose(chosen)))
        .toList();
  }

  private static String name(Map<Key<?>, Field> chosen) {
    return new ScenarioName(
            chosen.entrySet().stream()
                .map(
                    choice ->
                        new ScenarioName.Value(
                            choice.getKey().name(), written(choice.getKey(), choice.getValue())))
                .toList())
        .toString();
  }

  /**
   * Writes a value for a scenario's name. A decimal comma becomes a point, since commas separate
   * the values.
   */
  private static String written(Key<?> key, Field value) {
    Optional<String> text =
        key.equals(WorkloadKeys.DISK)
            ? Disk.TYPE.read(value).map(Disk::label)
            : searches(key, value) ? Optional.of("unlimited") : value.name();
    return ScenarioName.normalize(text.orElse("")).replace(',', '.');
  }

  private static boolean searches(Key<?> key, Field value) {
    return key.equals(Scripts.RATE) && Rate.TYPE.read(value).filter(Rate::searched).isPresent();
  }
}
