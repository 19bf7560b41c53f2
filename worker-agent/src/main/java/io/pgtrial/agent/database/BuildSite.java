package io.pgtrial.agent.database;

import io.pgtrial.driver.jdbc.Endpoint;
import java.util.Optional;

/**
 * The server, the roles and the name with which a dataset's database is built.
 *
 * @param admin the superuser or the nearest to it, in a database that no plan can change
 * @param workload the role that owns the database, which need not exist yet
 * @param sharedRoles present on someone else's server
 */
public record BuildSite(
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
   * Connects the administrator to the database. This is safe only before a plan's SQL has run
   * there, since that SQL could define functions for the administrator to call.
   */
  Endpoint adminInDatabase() {
    return admin.in(database);
  }
}
