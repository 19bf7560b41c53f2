package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.linux.ControlGroups;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Measures how long a CPU quota throttled the driver or the server. The host looks idle during that
 * time.
 */
final class CpuThrottling extends CounterSource<Path> {
  /** Reports the most throttled group, since nested groups can be throttled at the same moments. */
  @Override
  public Metrics metrics() {
    return Metrics.NONE.with(
        Metric.CPU_THROTTLED_MS,
        counters().stream().flatMap(group -> gain(group).stream()).max(Comparator.naturalOrder()));
  }

  @Override
  void read(Probe probe, Map<Path, Double> reading) {
    Consumer<ProcessHandle> add =
        process -> reading.putAll(ControlGroups.OF_HOST.throttledMillis(process.pid()));
    add.accept(probe.driver);
    probe.target.onHost().ifPresent(host -> add.accept(host.postmaster()));
  }
}
