package io.pgtrial.agent.telemetry;

import io.pgtrial.agent.jdbc.Endpoint;
import io.pgtrial.api.Metrics;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Every source of telemetry, for one trial. */
public final class Telemetry {
  /** The measured part of a trial. It runs the given hook each second. */
  public interface Measuring<T> {
    T measure(Runnable eachSecond) throws InterruptedException;
  }

  private final List<TelemetrySource> sources = List.of(new IoCounters());

  public <T> T around(Endpoint superuser, Measuring<T> measuring)
      throws SQLException, InterruptedException {
    try (Connection admin = superuser.connect()) {
      for (TelemetrySource source : sources) {
        source.before(admin);
      }
      List<SQLException> failures = new ArrayList<>();
      T measured = measuring.measure(() -> eachSecond(admin, failures));
      if (!failures.isEmpty()) {
        throw failures.getFirst();
      }
      for (TelemetrySource source : sources) {
        source.after(admin);
      }
      return measured;
    }
  }

  public Metrics metrics() {
    return sources.stream().map(TelemetrySource::metrics).reduce(Metrics.NONE, Metrics::with);
  }

  /** A failure waits until the driver has finished, whose own account of it says more. */
  private void eachSecond(Connection admin, List<SQLException> failures) {
    try {
      for (TelemetrySource source : sources) {
        source.eachSecond(admin);
      }
    } catch (SQLException e) {
      failures.add(e);
    }
  }
}
