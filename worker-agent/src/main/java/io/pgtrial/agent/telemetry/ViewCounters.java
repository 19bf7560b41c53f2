package io.pgtrial.agent.telemetry;

import static java.util.Map.entry;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/** Counters from the statistics views of the WAL, the checkpointer and the trial's database. */
final class ViewCounters extends CounterSource<Metric> {
  private static final Set<Metric> TUPLES =
      Set.of(Metric.TUPLES_SCANNED, Metric.TUPLES_FETCHED, Metric.TUPLES_CHANGED);

  /** A metric is the sum of its columns, if they exist. */
  private static final Map<Metric, List<String>> COLUMNS =
      Map.ofEntries(
          entry(Metric.WAL_BYTES, List.of("wal_bytes")),
          entry(Metric.WAL_RECORDS, List.of("wal_records")),
          entry(Metric.WAL_FULL_PAGES, List.of("wal_fpi")),
          entry(Metric.WAL_BUFFERS_FULL, List.of("wal_buffers_full")),
          entry(Metric.CHECKPOINTS, List.of("num_timed", "num_requested")),
          entry(Metric.CHECKPOINT_BUFFERS, List.of("buffers_written")),
          entry(Metric.COMMITS, List.of("xact_commit")),
          entry(Metric.ROLLBACKS, List.of("xact_rollback")),
          entry(Metric.TUPLES_SCANNED, List.of("tup_returned")),
          entry(Metric.TUPLES_FETCHED, List.of("tup_fetched")),
          entry(Metric.TUPLES_CHANGED, List.of("tup_inserted", "tup_updated", "tup_deleted")),
          entry(Metric.TEMP_BYTES, List.of("temp_bytes")),
          entry(Metric.PARALLEL_WORKERS_PLANNED, List.of("parallel_workers_to_launch")),
          entry(Metric.PARALLEL_WORKERS_LAUNCHED, List.of("parallel_workers_launched")));

  @Override
  void read(Probe probe, Map<Metric, Double> reading) throws SQLException {
    if (!probe.publishesOnDemand) {
      return;
    }
    ObjectNode row = Json.MAPPER.createObjectNode();
    probe.row("TABLE pg_stat_wal").ifPresent(wal -> wal.forEachEntry(row::set));
    probe
        .row("TABLE pg_stat_checkpointer")
        .ifPresent(checkpointer -> checkpointer.forEachEntry(row::set));
    probe
        .row("SELECT * FROM pg_stat_database WHERE datname = ?", probe.target.database())
        .ifPresent(database -> database.forEachEntry(row::set));
    COLUMNS.forEach(
        (metric, names) -> {
          if (names.stream().allMatch(row::hasNonNull)
              && (probe.countsTuples || !TUPLES.contains(metric))) {
            reading.put(metric, names.stream().mapToDouble(name -> row.get(name).asDouble()).sum());
          }
        });
  }

  @Override
  public Metrics metrics() {
    Metrics metrics = Metrics.NONE;
    for (Metric metric : new TreeSet<>(counters())) {
      metrics = metrics.with(metric, gain(metric).map(Math::round));
    }
    return metrics;
  }
}
