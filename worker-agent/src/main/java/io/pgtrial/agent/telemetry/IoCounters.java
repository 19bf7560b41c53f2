package io.pgtrial.agent.telemetry;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.IoCount;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads {@code pg_stat_io} in bytes, since {@code reads} counts blocks on 17 and combined reads on
 * 18. The totals leave out the WAL's rows, which only 18 has.
 */
final class IoCounters extends CounterSource<IoCounters.Cell> {
  private static final String QUERY =
      """
      SELECT backend_type, object, context, hits, evictions, fsyncs,
             coalesce((io ->> 'read_bytes')::numeric, reads * (io ->> 'op_bytes')::numeric) AS read_bytes,
             coalesce((io ->> 'write_bytes')::numeric, writes * (io ->> 'op_bytes')::numeric) AS write_bytes,
             coalesce((io ->> 'extend_bytes')::numeric, extends * (io ->> 'op_bytes')::numeric) AS extend_bytes,
             CASE WHEN timed THEN read_time END AS read_time,
             CASE WHEN timed THEN write_time END AS write_time,
             hits * current_setting('block_size')::numeric AS hit_bytes
      FROM pg_stat_io, to_jsonb(pg_stat_io) AS io,
           LATERAL (SELECT current_setting(
               CASE object WHEN 'wal' THEN 'track_wal_io_timing' ELSE 'track_io_timing' END)::boolean) AS setting (timed)
      """;

  record Kind(String backendType, String object, String context) {}

  record Cell(Kind kind, String column) {}

  @Override
  public Metrics metrics() {
    Optional<Long> read = total("read_bytes");
    Optional<Long> hit = total("hit_bytes");
    Optional<Double> hitRatio =
        hit.flatMap(found -> read.map(missed -> (double) found / (double) (found + missed)));
    return Metrics.NONE
        .with(Metric.READ_BYTES, read)
        .with(Metric.WRITE_BYTES, total("write_bytes"))
        .with(Metric.EXTEND_BYTES, total("extend_bytes"))
        .with(Metric.BUFFER_HITS, total("hits"))
        .with(Metric.BUFFER_HIT_RATIO, hitRatio.filter(Double::isFinite));
  }

  /** The rows in which anything happened. */
  List<IoCount> counts() {
    return counters().stream()
        .filter(cell -> gain(cell).orElse(0.0) > 0)
        .map(Cell::kind)
        .distinct()
        .map(
            kind ->
                new IoCount(
                    kind.backendType(),
                    kind.object(),
                    kind.context(),
                    count(kind, "read_bytes"),
                    count(kind, "write_bytes"),
                    count(kind, "extend_bytes"),
                    count(kind, "hits"),
                    count(kind, "evictions"),
                    count(kind, "fsyncs"),
                    gain(new Cell(kind, "read_time")).orElse(null),
                    gain(new Cell(kind, "write_time")).orElse(null)))
        .toList();
  }

  private @Nullable Long count(Kind kind, String column) {
    return gain(new Cell(kind, column)).map(Math::round).orElse(null);
  }

  private Optional<Long> total(String column) {
    return counters().stream()
        .filter(cell -> cell.column().equals(column) && !cell.kind().object().equals("wal"))
        .map(cell -> gain(cell).orElse(Double.NaN))
        .reduce(Double::sum)
        .filter(sum -> !sum.isNaN())
        .map(Math::round);
  }

  @Override
  void read(Probe probe, Map<Cell, Double> reading) throws SQLException {
    if (!probe.publishesOnDemand) {
      return;
    }
    for (JsonNode row : probe.rows(QUERY).orElse(List.of())) {
      Kind kind =
          new Kind(
              row.get("backend_type").asString(),
              row.get("object").asString(),
              row.get("context").asString());
      row.forEachEntry(
          (column, value) -> {
            if (value.isNumber()) {
              reading.put(new Cell(kind, column), value.asDouble());
            }
          });
    }
  }
}
