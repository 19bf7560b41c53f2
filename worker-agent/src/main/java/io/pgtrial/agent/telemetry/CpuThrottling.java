package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.linux.ControlGroups;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;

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
  Map<Path, Double> read(Probe probe) {
    Map<Path, Double> reading = ControlGroups.OF_HOST.throttledMillis(probe.driver.pid());
    probe
        .target
        .onHost()
        .ifPresent(
            host -> reading.putAll(ControlGroups.OF_HOST.throttledMillis(host.postmaster().pid())));
    return reading;
  }
}
