package io.pgtrial.agent.database;

import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;

/**
 * Removes every way to reach the host that a restored database had in its source, before a plan
 * gets to use it. It applies only on the agent's own clusters.
 */
final class Lockdown {
  private static final String SQL = Resource.sql("lockdown");

  private Lockdown() {}

  /**
   * Locks the database down. Doing so more than once is harmless.
   *
   * @param heir gets what the cluster's superuser owns, apart from extensions
   */
  static void apply(BuildSite site, String heir, Set<String> allowedExtensions, Losses losses)
      throws SQLException {
    try (Wire wire =
        Wire.open(
            site.adminInDatabase()
                .with(
                    Map.of(
                        "search_path",
                        "pg_catalog",
                        "pgtrial.heir",
                        heir,
                        "pgtrial.allowed_extensions",
                        String.join(",", allowedExtensions))),
            Protocol.SIMPLE)) {
      wire.onNotice(losses::addIfReported);
      wire.execute(SQL);
    }
  }
}
