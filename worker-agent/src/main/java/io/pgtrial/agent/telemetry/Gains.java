package io.pgtrial.agent.telemetry;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What a set of counters gained between each reading before and the reading after it. */
final class Gains<K> {
  private final Map<K, Double> totals = new LinkedHashMap<>();
  private Map<K, Double> before = Map.of();

  void before(Map<K, Double> reading) {
    before = reading;
  }

  /** A counter that went back was reset, and what it gained is unknown from then on. */
  void after(Map<K, Double> reading) {
    before.forEach(
        (key, start) -> {
          double gain = reading.getOrDefault(key, Double.NaN) - start;
          totals.merge(key, gain >= 0 ? gain : Double.NaN, Double::sum);
        });
  }

  Optional<Double> of(K key) {
    return Optional.ofNullable(totals.get(key)).filter(gain -> !gain.isNaN());
  }

  Set<K> keys() {
    return totals.keySet();
  }

  /** Counters that are metrics themselves, in whole numbers. */
  static Metrics asMetrics(Gains<Metric> gains) {
    Metrics metrics = Metrics.NONE;
    for (Metric metric : new TreeSet<>(gains.keys())) {
      metrics = metrics.with(metric, gains.of(metric).map(Math::round));
    }
    return metrics;
  }
}
