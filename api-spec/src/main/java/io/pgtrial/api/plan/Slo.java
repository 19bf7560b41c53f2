package io.pgtrial.api.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.document.Field;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A service level objective: the highest allowed value of each latency metric, in milliseconds. */
public record Slo(@JsonValue Map<String, Double> limits) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Slo {}

  static Optional<Slo> read(Field field) {
    List<String> keys =
        Metric.comparable().stream()
            .map(Metric::toString)
            .filter(name -> name.startsWith("latency"))
            .toList();
    if (!field.isPresent() || !field.expectKeys(keys)) {
      return Optional.empty();
    }
    if (field.entries().isEmpty()) {
      field.reject("give a limit, such as latency_p99_ms: 20");
    }

    return Optional.of(
        new Slo(
            new TreeMap<>(field.namedEntries(limit -> limit.number(0.001, Integer.MAX_VALUE)))));
  }

  public boolean isMetBy(Metrics metrics) {
    return limits.entrySet().stream()
        .allMatch(
            limit ->
                metrics.values().getOrDefault(limit.getKey(), Double.NaN).doubleValue()
                    <= limit.getValue());
  }
}
