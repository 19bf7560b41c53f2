package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.linux.Libc;
import io.pgtrial.agent.linux.Procfs;
import io.pgtrial.agent.linux.Procfs.HostCpu;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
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
    double other = millis(Clock.BUSY) - millis(Clock.SERVER) - millis(Clock.DRIVER);
    double emulator = gain(Clock.DISK_EMULATOR).orElse(0.0);
    return metrics
        .with(Metric.HOST_CPU_UTILIZATION, share(millis(Clock.BUSY) + millis(Clock.INTERRUPTS)))
        .with(Metric.OTHER_CPU_FRACTION, share(other - emulator))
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
  void read(Probe probe, Map<Clock, Double> reading) throws SQLException {
    TestedServer.OnHost server = probe.target.onHost().orElse(null);
    if (server == null) {
      return;
    }
    BiConsumer<Clock, Optional<Double>> put =
        (clock, millis) -> millis.ifPresent(value -> reading.put(clock, value));
    for (JsonNode worker :
        probe
            .rows("SELECT pid FROM pg_stat_get_activity(NULL) WHERE backend_type = 'io worker'")
            .orElse(List.of())) {
      long pid = worker.get("pid").asLong();
      Libc.cpuMillis(pid).ifPresent(millis -> ioWorkers.put(pid, millis));
    }
    put.accept(Clock.IO_WORKERS, ioWorkers.values().stream().reduce(Double::sum));
    put.accept(Clock.SERVER, probe.sumOverServer(CpuUse::withReapedChildren, Libc::cpuMillis));
    put.accept(Clock.DRIVER, Libc.cpuMillis(probe.driver.pid()));
    server.diskEmulator().ifPresent(pid -> put.accept(Clock.DISK_EMULATOR, Libc.cpuMillis(pid)));
    Optional<HostCpu> host = Procfs.hostCpu();
    cores = host.map(HostCpu::cores).orElse(cores);
    put.accept(Clock.BUSY, host.map(HostCpu::busyMs));
    put.accept(Clock.INTERRUPTS, host.map(HostCpu::interruptMs));
    put.accept(Clock.STEAL, host.map(HostCpu::stealMs));
    reading.put(Clock.WALL, Latencies.millis((double) System.nanoTime()));
  }

  private static Optional<Double> withReapedChildren(long pid) {
    return Procfs.reapedChildrenMillis(pid)
        .flatMap(reaped -> Libc.cpuMillis(pid).map(own -> own + reaped));
  }
}
