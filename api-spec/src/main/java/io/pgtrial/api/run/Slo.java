package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.pgtrial.api.Metrics;
import java.util.Map;

/** A service level objective: the highest allowed value of each latency metric, in milliseconds. */
public record Slo(@JsonValue Map<String, Double> limits) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Slo {}

  public boolean isMetBy(Metrics metrics) {
    return limits.entrySet().stream()
        .allMatch(
            limit ->
                metrics.values().getOrDefault(limit.getKey(), Double.NaN).doubleValue()
                    <= limit.getValue());
  }
}
