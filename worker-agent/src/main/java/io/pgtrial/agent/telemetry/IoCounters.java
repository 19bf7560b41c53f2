package io.pgtrial.agent.telemetry;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Bytes of tables and indexes read into buffers, from {@code pg_stat_io}. */
final class IoCounters implements TelemetrySource {
  /** {@code reads} counts blocks on 17 and combined reads on 18, so only bytes can be compared. */
  private static final String READ_BYTES =
      """
      SELECT sum(coalesce((io ->> 'read_bytes')::numeric, (io ->> 'reads')::numeric * (io ->> 'op_bytes')::numeric))
      FROM pg_stat_io, to_jsonb(pg_stat_io) AS io
      WHERE object IN ('relation', 'temp relation')
      """;

  private static final int FIRST_VERSION_WITH_THE_VIEW = 16;

  private @Nullable Long before;
  private @Nullable Long total;

  @Override
  public void before(Connection admin) throws SQLException {
    if (admin.getMetaData().getDatabaseMajorVersion() >= FIRST_VERSION_WITH_THE_VIEW) {
      // The first reading loads catalogs. Publish those reads now, or they would count as the
      // trial's.
      readBytes(admin);
      try (Statement statement = admin.createStatement()) {
        statement.execute("SELECT pg_stat_force_next_flush()");
      }
      before = readBytes(admin);
    }
  }

  @Override
  public void after(Connection admin) throws SQLException {
    if (before != null) {
      total = requireNonNullElse(total, 0L) + readBytes(admin) - before;
    }
  }

  @Override
  public Metrics metrics() {
    return total == null ? Metrics.NONE : Metrics.NONE.with(Metric.READ_BYTES, total);
  }

  private static long readBytes(Connection admin) throws SQLException {
    try (Statement statement = admin.createStatement();
        ResultSet row = statement.executeQuery(READ_BYTES)) {
      row.next();
      return row.getLong(1);
    }
  }
}
