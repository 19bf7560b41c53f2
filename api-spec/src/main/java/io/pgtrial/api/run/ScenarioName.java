package io.pgtrial.api.run;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A scenario's swept values, which the API and the warehouse write as {@code
 * cache=cold,clients=10}.
 */
public record ScenarioName(List<Value> values) {
  public static final String UNSWEPT = "default";

  /** The text is empty in a part that has no equals sign, as in the name of an unswept scenario. */
  public record Value(String key, String text) {
    @Override
    public String toString() {
      return text.isEmpty() ? key : key + "=" + text;
    }
  }

  public static ScenarioName parse(String name) {
    return new ScenarioName(
        Stream.of(name.split(",", -1))
            .map(part -> part.split("=", 2))
            .map(part -> new Value(part[0], part.length == 2 ? part[1] : ""))
            .toList());
  }

  public boolean sweeps(String key) {
    return values.stream().anyMatch(value -> value.key().equals(key));
  }

  /** Whether this name has each of the other's values, in any order. */
  public boolean includes(ScenarioName other) {
    return values.containsAll(other.values);
  }

  public ScenarioName without(String key) {
    return new ScenarioName(values.stream().filter(value -> !value.key().equals(key)).toList());
  }

  public ScenarioName with(String key, String text) {
    return new ScenarioName(
        values.stream()
            .map(value -> value.key().equals(key) ? new Value(key, text) : value)
            .toList());
  }

  @Override
  public String toString() {
    return values.isEmpty() ? UNSWEPT : values.stream().map(Value::toString).collect(joining(","));
  }

  /** Writes a swept value as it appears in a scenario's name. */
  public static String normalize(String text) {
    return text.replaceAll("[\\s_]", "").toLowerCase(Locale.ROOT);
  }

  /** The workload's name, then the swept values if there are any. */
  public static String title(String workload, String scenario) {
    return scenario.equals(UNSWEPT) ? workload : workload + " " + scenario;
  }
}
