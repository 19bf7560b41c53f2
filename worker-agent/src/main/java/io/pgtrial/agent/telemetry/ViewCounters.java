package io.pgtrial.agent.telemetry;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * Counters from one row of a statistics view. A metric is the sum of its columns, if they exist.
 */
final class ViewCounters extends CounterSource<Metric> {
  private static final Set<Metric> TUPLES =
      Set.of(Metric.TUPLES_SCANNED, Metric.TUPLES_FETCHED, Metric.TUPLES_CHANGED);

  private interface Query {
    Optional<JsonNode> row(Probe probe) throws SQLException;
  }

  private final Query query;
  private final Map<Metric, List<String>> columns;

  private ViewCounters(Query query, Map<Metric, List<String>> columns) {
    this.query = query;
    this.columns = columns;
  }

  static ViewCounters wal() {
    return new ViewCounters(
        probe -> probe.row("TABLE pg_stat_wal"),
        Map.of(
            Metric.WAL_BYTES, List.of("wal_bytes"),
            Metric.WAL_RECORDS, List.of("wal_records"),
            Metric.WAL_FULL_PAGES, List.of("wal_fpi"),
            Metric.WAL_BUFFERS_FULL, List.of("wal_buffers_full")));
  }

  static ViewCounters checkpoints() {
    return new ViewCounters(
        probe -> probe.row("TABLE pg_stat_checkpointer"),
        Map.of(
            Metric.CHECKPOINTS, List.of("num_timed", "num_requested"),
            Metric.CHECKPOINT_BUFFERS, List.of("buffers_written")));
  }

  static ViewCounters database() {
    return new ViewCounters(
        probe ->
            probe.row("SELECT * FROM pg_stat_database WHERE datname = ?", probe.target.database()),
        Map.of(
            Metric.COMMITS, List.of("xact_commit"),
            Metric.ROLLBACKS, List.of("xact_rollback"),
            Metric.TUPLES_SCANNED, List.of("tup_returned"),
            Metric.TUPLES_FETCHED, List.of("tup_fetched"),
            Metric.TUPLES_CHANGED, List.of("tup_inserted", "tup_updated", "tup_deleted"),
            Metric.TEMP_BYTES, List.of("temp_bytes"),
            Metric.PARALLEL_WORKERS_PLANNED, List.of("parallel_workers_to_launch"),
            Metric.PARALLEL_WORKERS_LAUNCHED, List.of("parallel_workers_launched")));
  }

  @Override
  public Metrics metrics() {
    return asMetrics(this);
  }

  @Override
  Map<Metric, Double> read(Probe probe) throws SQLException {
    if (!probe.publishesOnDemand) {
      return Map.of();
    }
    JsonNode row = query.row(probe).orElse(Json.MAPPER.nullNode());
    Map<Metric, Double> reading = new EnumMap<>(Metric.class);
    columns.forEach(
        (metric, names) -> {
          if (names.stream().allMatch(row::hasNonNull)
              && (probe.countsTuples || !TUPLES.contains(metric))) {
            reading.put(metric, names.stream().mapToDouble(name -> row.get(name).asDouble()).sum());
          }
        });
    return reading;
  }
}
