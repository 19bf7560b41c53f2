package io.pgtrial.agent.database;

import io.pgtrial.driver.jdbc.Endpoint;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Reads and writes the catalogs of statistics, which needs a superuser and works on every version.
 *
 * <p>A plan's SQL has run in the database, and none of its code may run in this session. So the
 * session overrides the settings that a database's owner could have given it, and touches only the
 * catalogs. Parsing a value would call its domain's checks, so those are hidden for the length of
 * the one transaction.
 */
final class StatisticsCatalog implements StatisticsAccess {
  private static final String FUNCTIONS = Resource.sql("statistics");
  private static final String MARK_CHECKS =
      "UPDATE pg_constraint SET contype = '%s' WHERE contypid <> 0 AND contype = '%s'";

  private final Connection connection;

  private StatisticsCatalog(Connection connection) {
    this.connection = connection;
  }

  /** Opens the catalogs, if the site's administrator is a superuser. */
  static Optional<StatisticsAccess> open(BuildSite site) throws SQLException {
    if (site.admin().value("SELECT 1 FROM pg_roles WHERE rolname = user AND rolsuper").isEmpty()) {
      return Optional.empty();
    }
    Endpoint admin =
        site.adminInDatabase()
            .with(SharedStatistics.SESSION)
            .with(Map.of("search_path", "pg_catalog, pg_temp", "role", "none"));
    Connection connection = admin.connect();
    try (Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.setEscapeProcessing(false);
      statement.execute(MARK_CHECKS.formatted('h', 'c'));
      statement.execute(FUNCTIONS);
      return Optional.of(new StatisticsCatalog(connection));
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public Optional<String> read(Estimate estimate) throws SQLException {
    return call("SELECT pg_temp.read_%s(?::oid, ?)", estimate);
  }

  @Override
  public boolean write(Estimate estimate, String sample) throws SQLException {
    return call("SELECT pg_temp.write_%s(?::oid, ?, ?::jsonb) IS NULL", estimate, sample)
        .isPresent();
  }

  @Override
  public void close() throws SQLException {
    try (connection;
        Statement statement = connection.createStatement()) {
      statement.execute(MARK_CHECKS.formatted('c', 'h'));
      statement.execute("DISCARD TEMP");
      connection.commit();
    }
  }

  /** The result is empty if the call fails, as it does for values that have no portable form. */
  private Optional<String> call(String query, Estimate estimate, String... more)
      throws SQLException {
    Savepoint before = connection.setSavepoint();
    try (PreparedStatement call =
        connection.prepareStatement(
            query.formatted(estimate.kind().name().toLowerCase(Locale.ROOT)))) {
      call.setLong(1, estimate.oid());
      call.setString(2, estimate.name());
      for (int index = 0; index < more.length; index++) {
        call.setString(3 + index, more[index]);
      }
      ResultSet result = call.executeQuery();
      return result.next() ? Optional.ofNullable(result.getString(1)) : Optional.empty();
    } catch (SQLException _) {
      connection.rollback(before);
      return Optional.empty();
    } finally {
      connection.releaseSavepoint(before);
    }
  }
}
