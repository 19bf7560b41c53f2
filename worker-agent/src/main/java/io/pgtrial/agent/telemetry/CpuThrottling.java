package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.linux.ControlGroups;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;

/** How long a CPU quota held the driver or the server back. The host looks idle meanwhile. */
final class CpuThrottling extends CounterSource<Path> {
  /** Nested groups can be held back at the same moments, so the longest stands for all. */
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
