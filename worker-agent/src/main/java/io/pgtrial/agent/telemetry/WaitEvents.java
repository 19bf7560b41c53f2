package io.pgtrial.agent.telemetry;

import static java.util.Comparator.comparing;

import io.pgtrial.api.Latencies;
import io.pgtrial.api.run.Wait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Where the server's processes spend their time, by polling those that are not idle. */
final class WaitEvents implements TelemetrySource {
  /** The function behind {@code pg_stat_activity}, without the view's joins. */
  private static final String QUERY =
      """
      SELECT backend_type, wait_event_type, wait_event, count(*) AS processes
      FROM pg_stat_get_activity(NULL)
      WHERE pid <> pg_backend_pid() AND backend_type IS NOT NULL
        AND state IS DISTINCT FROM 'idle' AND wait_event_type IS DISTINCT FROM 'Activity'
      GROUP BY 1, 2, 3
      """;

  private final Map<List<String>, Wait> totals = new HashMap<>();

  @Override
  public void during(Probe probe, Duration interval) throws SQLException {
    for (JsonNode row : probe.rows(QUERY).orElse(List.of())) {
      if (interval.isPositive()) {
        String backend = row.get("backend_type").asString();
        String type = textOrCpu(row.get("wait_event_type"));
        String event = textOrCpu(row.get("wait_event"));
        long processes = row.get("processes").asLong();
        double millis = Latencies.millis((double) (processes * interval.toNanos()));
        List<String> key = List.of(backend, type, event);
        Wait sum = totals.getOrDefault(key, new Wait(backend, type, event, 0, 0));
        totals.put(
            key, new Wait(backend, type, event, sum.polls() + processes, sum.waitMs() + millis));
      }
    }
  }

  /** Returns the time in each wait event, the longest first. */
  List<Wait> totals() {
    return totals.values().stream().sorted(comparing(Wait::waitMs).reversed()).toList();
  }

  private static String textOrCpu(JsonNode value) {
    return value.isNull() ? Wait.CPU : value.asString();
  }
}
