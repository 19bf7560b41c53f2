package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.linux.Procfs;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * Bytes that the server's processes moved to and from the device. Under worker, backends move none.
 */
final class ServerStorage extends CounterSource<Metric> {
  private static final Map<Metric, Function<Procfs.StorageBytes, Long>> COUNTERS =
      Map.of(
          Metric.DEVICE_READ_BYTES,
          Procfs.StorageBytes::read,
          Metric.DEVICE_WRITE_BYTES,
          Procfs.StorageBytes::written);

  @Override
  public Metrics metrics() {
    return asMetrics(this);
  }

  @Override
  Map<Metric, Double> read(Probe probe) throws SQLException {
    Map<Metric, Double> reading = new EnumMap<>(Metric.class);
    // The kernel counts only what goes to a block device, so on NFS every figure would be 0.
    if (probe.device().isPresent()) {
      for (Map.Entry<Metric, Function<Procfs.StorageBytes, Long>> counter : COUNTERS.entrySet()) {
        LongFunction<Optional<Double>> bytes =
            pid -> Procfs.storageBytes(pid).map(counter.getValue()).map(Long::doubleValue);
        ProcessTree.sum(probe, bytes, bytes).ifPresent(sum -> reading.put(counter.getKey(), sum));
      }
    }
    return reading;
  }
}
