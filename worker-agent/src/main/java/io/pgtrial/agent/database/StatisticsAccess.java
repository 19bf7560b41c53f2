package io.pgtrial.agent.database;

import java.sql.SQLException;
import java.util.Optional;

/** A way to read and write the planner's statistics, as text that another database can take. */
sealed interface StatisticsAccess extends AutoCloseable permits StatisticsCatalog, StatisticsViews {
  /** The result is empty if the estimate cannot be read this way. */
  Optional<String> read(Estimate estimate) throws SQLException;

  /** Replaces an estimate by one that this class has read, and returns whether it could. */
  boolean write(Estimate estimate, String sample) throws SQLException;

  @Override
  void close() throws SQLException;
}
