package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.linux.Procfs;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * Measures the bytes that the server's processes read from the device. With io_method = worker, the
 * io workers read them and not the backends. The kernel's count of writes is not used, since it
 * adds a whole folio, of up to megabytes, each time that one is dirtied.
 */
final class ServerReads extends CounterSource<Metric> {
  @Override
  public Metrics metrics() {
    return Metrics.NONE.with(
        Metric.DEVICE_READ_BYTES, gain(Metric.DEVICE_READ_BYTES).map(Math::round));
  }

  @Override
  void read(Probe probe, Map<Metric, Double> reading) throws SQLException {
    // The kernel counts only what comes from a block device, so on NFS it would be 0.
    if (probe.device().isPresent()) {
      LongFunction<Optional<Double>> bytes = pid -> Procfs.readBytes(pid).map(Long::doubleValue);
      probe
          .sumOverServer(bytes, bytes)
          .ifPresent(sum -> reading.put(Metric.DEVICE_READ_BYTES, sum));
    }
  }
}
