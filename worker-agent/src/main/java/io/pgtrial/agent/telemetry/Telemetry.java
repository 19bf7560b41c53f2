package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.settings.ServerSettings;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.IoCount;
import io.pgtrial.api.run.Wait;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Every source of telemetry, for one trial. */
public final class Telemetry {

  private final BuildOptions build = new BuildOptions();
  private final IoCounters io = new IoCounters();
  private final WaitEvents waits = new WaitEvents();

  /** The last sources are read closest to the measurement, since they also measure time. */
  private final List<TelemetrySource> sources =
      List.of(
          build,
          io,
          new ViewCounters(),
          waits,
          new AioDepth(),
          new ServerReads(),
          new CpuThrottling(),
          new CpuUse(),
          new DeviceLoad());

  /** Begins to watch one start of a server. Nothing is counted until the session measures. */
  public TelemetrySession watch(TestedServer target, ServerSettings settings, ProcessHandle driver)
      throws SQLException {
    Probe probe = new Probe(target, settings, driver);
    try {
      return new TelemetrySession(sources, probe);
    } catch (SQLException | RuntimeException e) {
      probe.close();
      throw e;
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
}
