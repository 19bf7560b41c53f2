package io.pgtrial.agent.telemetry;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A source of counters that only grow. It sums their increases over the measured periods. */
abstract class CounterSource<K> implements TelemetrySource {
  private final Map<K, Double> totals = new LinkedHashMap<>();
  private Map<K, Double> before = Map.of();

  /** Reads the counters that this server and host can provide. */
  abstract Map<K, Double> read(Probe probe) throws SQLException;

  @Override
  public final void before(Probe probe) throws SQLException {
    before = read(probe);
  }

  /**
   * Adds the increases. A counter that went down was reset, so its total is unknown from then on.
   */
  @Override
  public final void after(Probe probe) throws SQLException {
    Map<K, Double> after = read(probe);
    before.forEach(
        (key, start) -> {
          double gain = after.getOrDefault(key, Double.NaN) - start;
          totals.merge(key, gain >= 0 ? gain : Double.NaN, Double::sum);
        });
  }

  final Optional<Double> gain(K key) {
    return Optional.ofNullable(totals.get(key)).filter(gain -> !gain.isNaN());
  }

  final Set<K> counters() {
    return totals.keySet();
  }

  /** Counters that are metrics themselves, in whole numbers. */
  static Metrics asMetrics(CounterSource<Metric> source) {
    Metrics metrics = Metrics.NONE;
    for (Metric metric : new TreeSet<>(source.counters())) {
      metrics = metrics.with(metric, source.gain(metric).map(Math::round));
    }
    return metrics;
  }
}
