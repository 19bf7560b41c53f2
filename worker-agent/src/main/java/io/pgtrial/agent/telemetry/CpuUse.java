package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.linux.Libc;
import io.pgtrial.agent.linux.Procfs;
import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * Measures who used the host's CPUs: the server, its io workers, the driver, a disk's emulator,
 * other processes or the hypervisor.
 */
final class CpuUse extends CounterSource<CpuUse.Clock> {
  /** A shorter trial gets no host figures, since the host's times come in ticks of 10 ms. */
  private static final double SHORTEST_MILLIS = 40;

  enum Clock {
    SERVER,
    IO_WORKERS,
    DRIVER,
    DISK_EMULATOR,
    BUSY,
    INTERRUPTS,
    STEAL,
    WALL
  }

  /**
   * Each io worker's last reading. It is kept when the worker exits, as idle ones do from
   * PostgreSQL 19 on.
   */
  private final Map<Long, Double> ioWorkers = new HashMap<>();

  private int cores;

  @Override
  public Metrics metrics() {
    Metrics metrics =
        Metrics.NONE
            .with(Metric.SERVER_CPU_MS, gain(Clock.SERVER))
            .with(Metric.IO_WORKER_CPU_MS, gain(Clock.IO_WORKERS));
    if (gain(Clock.WALL).orElse(0.0) < SHORTEST_MILLIS) {
      return metrics;
    }
    return metrics
        .with(Metric.HOST_CPU_UTILIZATION, share(millis(Clock.BUSY) + millis(Clock.INTERRUPTS)))
        .with(
            Metric.OTHER_CPU_FRACTION,
            share(
                millis(Clock.BUSY)
                    - millis(Clock.SERVER)
                    - millis(Clock.DRIVER)
                    - gain(Clock.DISK_EMULATOR).orElse(0.0)))
        .with(Metric.STEAL_FRACTION, share(millis(Clock.STEAL)));
  }

  private double millis(Clock clock) {
    return gain(clock).orElse(Double.NaN);
  }

  /**
   * Returns a time as a share of all cores' time. It is kept from going below 0, since ticks and
   * exact clocks disagree a little.
   */
  private Optional<Double> share(double millis) {
    return Optional.of(millis / (cores * millis(Clock.WALL)))
        .filter(Double::isFinite)
        .map(share -> Math.clamp(share, 0, 1));
  }

  @Override
  Map<Clock, Double> read(Probe probe) throws SQLException {
    Map<Clock, Double> reading = new EnumMap<>(Clock.class);
    if (probe.target.onHost().isEmpty()) {
      return reading;
    }
    for (JsonNode worker :
        probe
            .rows("SELECT pid FROM pg_stat_get_activity(NULL) WHERE backend_type = 'io worker'")
            .orElse(List.of())) {
      long pid = worker.get("pid").asLong();
      Libc.cpuMillis(pid).ifPresent(millis -> ioWorkers.put(pid, millis));
    }
    ioWorkers.values().stream()
        .reduce(Double::sum)
        .ifPresent(sum -> reading.put(Clock.IO_WORKERS, sum));
    ProcessTree.sum(
            probe,
            pid ->
                Procfs.reapedChildrenMillis(pid)
                    .flatMap(reaped -> Libc.cpuMillis(pid).map(own -> own + reaped)),
            Libc::cpuMillis)
        .ifPresent(sum -> reading.put(Clock.SERVER, sum));
    Libc.cpuMillis(probe.driver.pid()).ifPresent(millis -> reading.put(Clock.DRIVER, millis));
    probe
        .target
        .onHost()
        .get()
        .diskEmulator()
        .ifPresent(
            pid ->
                Libc.cpuMillis(pid).ifPresent(millis -> reading.put(Clock.DISK_EMULATOR, millis)));
    Procfs.hostCpu()
        .ifPresent(
            host -> {
              cores = host.cores();
              reading.putAll(
                  Map.of(
                      Clock.BUSY,
                      host.busyMs(),
                      Clock.INTERRUPTS,
                      host.interruptMs(),
                      Clock.STEAL,
                      host.stealMs()));
            });
    reading.put(Clock.WALL, Latencies.millis((double) System.nanoTime()));
    return reading;
  }
}
