package io.pgtrial.agent.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/**
 * Reaches the statistics as the tables' owner, for a target whose role is no superuser. Any version
 * shows them in {@code pg_stats}, and from 18 they can be written. Extended statistics cannot.
 */
final class StatisticsViews implements StatisticsAccess {
  private static final int FIRST_VERSION_THAT_SHOWS_RANGES = 17;
  private static final int FIRST_VERSION_THAT_RESTORES = 18;

  /** Names the estimate's relation as the functions and the view do. */
  private static final String SUBJECT =
      """
      WITH subject AS (SELECT c.oid, nspname::text AS space, relname::text AS relation, ?::text AS attribute, reltuples
                       FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = relnamespace WHERE c.oid = ?::oid)
      """;

  private static final String READ_ROW_COUNT = "SELECT reltuples::text FROM subject";
  private static final String READ_COLUMN =
      """
      SELECT (SELECT coalesce(jsonb_agg(shown), '[]') FROM (
        SELECT inherited, null_frac, avg_width, n_distinct, most_common_vals::text, most_common_freqs, histogram_bounds::text, correlation,
               most_common_elems::text, most_common_elem_freqs, elem_count_histogram %s
        FROM pg_stats WHERE schemaname = space::name AND tablename = relation::name AND attname = attribute::name) AS shown)
      FROM subject WHERE has_column_privilege(oid, attribute, 'SELECT') AND NOT row_security_active(oid)
      """;
  private static final String OF_RANGES =
      ", range_length_histogram::text, range_empty_frac, range_bounds_histogram::text";

  private static final String WRITE_ROW_COUNT =
      "SELECT pg_restore_relation_stats('schemaname', space, 'relname', relation, 'reltuples', ?::real) FROM subject";
  private static final String CLEAR_COLUMN =
      "SELECT count(pg_clear_attribute_stats(space, relation, attribute, inherited)) > 0 FROM subject, unnest('{f,t}'::boolean[]) AS inherited";
  private static final String WRITE_COLUMN =
      """
      SELECT coalesce(bool_and(pg_restore_attribute_stats('schemaname', space, 'relname', relation, 'attname', attribute, 'inherited', inherited,
        'null_frac', null_frac, 'avg_width', avg_width, 'n_distinct', n_distinct, 'most_common_vals', most_common_vals, 'most_common_freqs', most_common_freqs,
        'histogram_bounds', histogram_bounds, 'correlation', correlation, 'most_common_elems', most_common_elems,
        'most_common_elem_freqs', most_common_elem_freqs, 'elem_count_histogram', elem_count_histogram,
        'range_length_histogram', range_length_histogram, 'range_empty_frac', range_empty_frac, 'range_bounds_histogram', range_bounds_histogram)), true)
      FROM subject, jsonb_to_recordset(?::jsonb) AS shown (inherited boolean, null_frac real, avg_width int, n_distinct real, most_common_vals text,
        most_common_freqs real[], histogram_bounds text, correlation real, most_common_elems text, most_common_elem_freqs real[], elem_count_histogram real[],
        range_length_histogram text, range_empty_frac real, range_bounds_histogram text)
      """;

  private final Connection connection;
  private final int major;

  StatisticsViews(BuildSite site) throws SQLException {
    this.major = site.major();
    this.connection =
        site.workload()
            .with(SharedStatistics.SESSION)
            .with(Map.of("search_path", "pg_catalog"))
            .connect();
    connection.setAutoCommit(false);
  }

  @Override
  public Optional<String> read(Estimate estimate) throws SQLException {
    return switch (estimate.kind()) {
      case ROW_COUNT -> ask(READ_ROW_COUNT, estimate);
      case COLUMN ->
          ask(
              READ_COLUMN.formatted(major >= FIRST_VERSION_THAT_SHOWS_RANGES ? OF_RANGES : ""),
              estimate);
      case EXTENDED -> Optional.empty();
    };
  }

  @Override
  public boolean write(Estimate estimate, String sample) throws SQLException {
    boolean written =
        major >= FIRST_VERSION_THAT_RESTORES
            && switch (estimate.kind()) {
              case ROW_COUNT -> succeeds(WRITE_ROW_COUNT, estimate, sample);
              case COLUMN ->
                  succeeds(CLEAR_COLUMN, estimate) && succeeds(WRITE_COLUMN, estimate, sample);
              case EXTENDED -> false;
            };
    if (written) {
      connection.commit();
    } else {
      connection.rollback();
    }
    return written;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private boolean succeeds(String query, Estimate estimate, String... sample) throws SQLException {
    return ask(query, estimate, sample).filter(answer -> answer.startsWith("t")).isPresent();
  }

  /** The result is empty if the server refuses, as it does for a table of an extension. */
  private Optional<String> ask(String query, Estimate estimate, String... more)
      throws SQLException {
    try (PreparedStatement call = connection.prepareStatement(SUBJECT + query)) {
      call.setString(1, estimate.name());
      call.setLong(2, estimate.oid());
      for (int index = 0; index < more.length; index++) {
        call.setString(3 + index, more[index]);
      }
      ResultSet result = call.executeQuery();
      return result.next() ? Optional.ofNullable(result.getString(1)) : Optional.empty();
    } catch (SQLException _) {
      connection.rollback();
      return Optional.empty();
    }
  }
}
