package io.pgtrial.agent.telemetry;

import java.sql.SQLException;
import java.util.List;

/** A trial's telemetry on one start of a server. Only what happens in {@link #measure} counts. */
public final class TelemetrySession implements AutoCloseable {
  /** A measured stretch of load. */
  public interface Measuring<T> {
    T measure() throws SQLException, InterruptedException;
  }

  private final List<TelemetrySource> sources;
  private final Probe probe;
  private final Poller poller;

  /** Takes a first set of readings to warm the sources up. */
  TelemetrySession(List<TelemetrySource> sources, Probe probe) throws SQLException {
    this.sources = sources;
    this.probe = probe;
    // The first readings load catalogs. Publish those reads now, or they would be the trial's.
    before();
    this.poller = new Poller(sources, probe);
    probe.rows("SELECT pg_stat_force_next_flush()");
  }

  public <T> T measure(Measuring<T> measuring) throws SQLException, InterruptedException {
    before();
    T measured;
    try (var _ = poller.start()) {
      measured = measuring.measure();
    }
    for (TelemetrySource source : sources.reversed()) {
      source.after(probe);
    }
    return measured;
  }

  /** Watches several servers during one stretch of load. */
  public static <T> T measure(List<TelemetrySession> sessions, Measuring<T> measuring)
      throws SQLException, InterruptedException {
    return sessions.isEmpty()
        ? measuring.measure()
        : sessions
            .getFirst()
            .measure(() -> measure(sessions.subList(1, sessions.size()), measuring));
  }

  @Override
  public void close() {
    probe.close();
  }

  private void before() throws SQLException {
    for (TelemetrySource source : sources) {
      source.before(probe);
    }
  }
}
