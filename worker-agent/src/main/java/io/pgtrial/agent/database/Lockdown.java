package io.pgtrial.agent.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgtrial.api.script.Protocol;
import io.pgtrial.driver.jdbc.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.IOUtils;

/**
 * Removes every way to reach the host that a restored database had in its source, before a plan
 * gets to use it. It applies only on the agent's own clusters.
 */
final class Lockdown {
  private static final String SQL = resource();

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

  private static String resource() {
    try {
      return IOUtils.resourceToString("/database/lockdown.sql", UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
