package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.Target;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.IoCount;
import io.pgtrial.api.run.Wait;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Every source of telemetry, for one trial. */
public final class Telemetry {
  /** The measured part of a trial. */
  public interface Measuring<T> {
    T measure() throws InterruptedException;
  }

  private final BuildOptions build = new BuildOptions();
  private final IoCounters io = new IoCounters();
  private final WaitEvents waits = new WaitEvents();

  /** The last ones are read closest to the measurement, as they also measure time. */
  private final List<TelemetrySource> sources =
      List.of(
          build,
          io,
          ViewCounters.wal(),
          ViewCounters.checkpoints(),
          ViewCounters.database(),
          waits,
          new AioDepth(),
          new ServerReads(),
          new CpuThrottling(),
          new CpuUse(),
          new DeviceLoad());

  public <T> T around(
      Target target, ServerSettings settings, ProcessHandle driver, Measuring<T> measuring)
      throws SQLException, InterruptedException {
    try (Probe probe = new Probe(target, settings, driver)) {
      // The first readings load catalogs. Publish those reads now, or they would be the trial's.
      before(probe);
      Poller poller = Poller.rehearsed(sources, probe);
      probe.rows("SELECT pg_stat_force_next_flush()");
      before(probe);

      T measured;
      try (var _ = poller.start()) {
        measured = measuring.measure();
      }
      for (TelemetrySource source : sources.reversed()) {
        source.after(probe);
      }
      return measured;
    }
  }

  public Metrics metrics() {
    return sources.stream().map(TelemetrySource::metrics).reduce(Metrics.NONE, Metrics::with);
  }

  public Map<String, String> build() {
    return build.options();
  }

  public List<IoCount> io() {
    return io.counts();
  }

  public List<Wait> waits() {
    return waits.totals();
  }

  private void before(Probe probe) throws SQLException {
    for (TelemetrySource source : sources) {
      source.before(probe);
    }
  }
}
