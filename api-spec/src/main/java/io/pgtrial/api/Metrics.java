package io.pgtrial.api;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A trial's numbers, by the name of the metric. What was not measured is absent, never 0. */
public record Metrics(@JsonValue Map<String, Number> values) {
  public static final Metrics NONE = new Metrics(Map.of());

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Metrics {}

  public Optional<Double> get(Metric metric) {
    return Optional.ofNullable(values.get(metric.toString())).map(Number::doubleValue);
  }

  /** Returns a count, or 0 if the metric does not apply to the trial. */
  public long count(Metric metric) {
    return values.getOrDefault(metric.toString(), 0L).longValue();
  }

  public Metrics with(Metric metric, Number value) {
    return with(new Metrics(Map.of(metric.toString(), value)));
  }

  /** Adds the value if it was measured, and otherwise returns these metrics unchanged. */
  public Metrics with(Metric metric, Optional<? extends Number> value) {
    return value.isPresent() ? with(metric, value.get()) : this;
  }

  public Metrics without(Metric metric) {
    Map<String, Number> rest = new LinkedHashMap<>(values);
    rest.remove(metric.toString());
    return new Metrics(rest);
  }

  public Metrics with(Metrics more) {
    Map<String, Number> all = new LinkedHashMap<>(values);
    all.putAll(more.values);
    return new Metrics(all);
  }
}
