package io.pgtrial.agent.database;

import io.pgtrial.driver.jdbc.Endpoint;
import java.util.Optional;

/**
 * Where a dataset's database is built.
 *
 * @param admin the superuser or the nearest to it, in a database that no plan can change
 * @param workload the role that owns the database, which need not exist yet
 * @param sharedRoles present on someone else's server
 */
public record Site(
    Endpoint admin,
    Endpoint workload,
    String database,
    int major,
    Optional<SharedRoles> sharedRoles) {
  /** Whether the agent made the cluster for this dataset alone, and is its superuser. */
  boolean isOwnCluster() {
    return sharedRoles.isEmpty();
  }

  /**
   * The administrator may enter the database only until a plan's SQL has run there, since that
   * could have laid a trap.
   */
  Endpoint adminInDatabase() {
    return admin.in(database);
  }
}
