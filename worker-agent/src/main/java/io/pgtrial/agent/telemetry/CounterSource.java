package io.pgtrial.agent.telemetry;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A source of counters that only grow. It sums their increases over the measured periods. */
abstract class CounterSource<K> implements TelemetrySource {
  private final Map<K, Double> totals = new LinkedHashMap<>();
  private final Map<K, Double> before = new LinkedHashMap<>();

  /** Adds the counters that this server and host can provide to a reading. */
  abstract void read(Probe probe, Map<K, Double> reading) throws SQLException;

  @Override
  public final void before(Probe probe) throws SQLException {
    before.clear();
    read(probe, before);
  }

  /**
   * Adds the increases. A counter that went down was reset, so its total is unknown from then on.
   */
  @Override
  public final void after(Probe probe) throws SQLException {
    Map<K, Double> after = new LinkedHashMap<>();
    read(probe, after);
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
}
