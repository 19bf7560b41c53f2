package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.linux.Procfs;
import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.util.Map;
import java.util.Optional;

/** Measures the load on the device under the data directory, from all processes together. */
final class DeviceLoad extends CounterSource<DeviceLoad.Counter> {
  enum Counter {
    OPERATIONS,
    WAIT_MS,
    BUSY_MS,
    QUEUE_MS,
    WRITTEN_BYTES,
    WALL_MS
  }

  @Override
  public Metrics metrics() {
    return Metrics.NONE
        .with(Metric.DEVICE_WRITE_BYTES, gain(Counter.WRITTEN_BYTES).map(Math::round))
        .with(
            Metric.DEVICE_IOPS,
            ratio(Counter.OPERATIONS, Counter.WALL_MS).map(perMilli -> 1000 * perMilli))
        .with(Metric.DEVICE_AWAIT_MS, ratio(Counter.WAIT_MS, Counter.OPERATIONS))
        .with(Metric.DEVICE_QUEUE_DEPTH, ratio(Counter.QUEUE_MS, Counter.WALL_MS))
        .with(
            Metric.DEVICE_UTILIZATION,
            ratio(Counter.BUSY_MS, Counter.WALL_MS).map(busy -> Math.min(1, busy)));
  }

  private Optional<Double> ratio(Counter top, Counter bottom) {
    return gain(bottom)
        .filter(divisor -> divisor > 0)
        .flatMap(divisor -> gain(top).map(gain -> gain / divisor));
  }

  @Override
  Map<Counter, Double> read(Probe probe) {
    return probe
        .device()
        .flatMap(Procfs::deviceCounters)
        // A device whose statistics are turned off has counted nothing since boot.
        .filter(device -> device.operations() > 0)
        .map(
            device ->
                Map.of(
                    Counter.OPERATIONS,
                    (double) device.operations(),
                    Counter.WAIT_MS,
                    (double) device.waitMs(),
                    Counter.BUSY_MS,
                    (double) device.busyMs(),
                    Counter.QUEUE_MS,
                    (double) device.queueMs(),
                    Counter.WRITTEN_BYTES,
                    (double) device.writtenBytes(),
                    Counter.WALL_MS,
                    Latencies.millis((double) System.nanoTime())))
        .orElse(Map.of());
  }
}
