package io.pgtrial.agent.testbed;

import io.pgtrial.api.run.TrialDatabase;
import io.pgtrial.document.Spelling;
import io.pgtrial.driver.jdbc.Endpoint;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a dataset's database is like, beyond its tables.
 *
 * @param version the name and version of the data that it came from
 * @param settings those of {@code ALTER DATABASE SET}, which each session is given as it connects
 * @param roles the settings of each role that the clients can act as; absent for a database that is
 *     queried in place, whose own grants decide that
 * @param takenRoles the roles that the dataset names and that belong to the target's owner
 * @param rowSecurity whether a table has row-level security that its owner is exempt from
 * @param notKept what the source has and this database lacks, in words
 */
public record DatabaseProfile(
    @Nullable String version,
    Collation collation,
    Map<String, String> settings,
    @Nullable Map<String, Map<String, String>> roles,
    Set<String> takenRoles,
    List<String> extensions,
    boolean rowSecurity,
    List<String> notKept) {
  /** The encoding and locale, as the server has them. */
  public record Collation(String encoding, String provider, String locale) {
    /**
     * The query allows for the column of a provider's locale having had two names, and for 14
     * having no providers.
     */
    private static final String QUERY =
        """
        SELECT pg_catalog.unnest(ARRAY[pg_catalog.pg_encoding_to_char(encoding)::text,
          CASE facts ->> 'datlocprovider' WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END,
          coalesce(facts ->> 'datlocale', facts ->> 'daticulocale', datcollate::text)])
        FROM pg_catalog.pg_database, pg_catalog.to_jsonb(pg_database) AS facts WHERE datname = pg_catalog.current_database()
        """;

    public static Collation of(Endpoint database) throws SQLException {
      List<String> parts = database.column(QUERY);
      return new Collation(parts.get(0), parts.get(1), parts.get(2));
    }
  }

  /** The settings of a session that acts as the role: the database's, overridden by the role's. */
  public Map<String, String> settingsFor(@Nullable String role) {
    Map<String, String> all = new LinkedHashMap<>(settings);
    all.putAll(settingsOfRole(role));
    return all;
  }

  public Map<String, String> settingsOfRole(@Nullable String role) {
    return role == null || roles == null ? Map.of() : roles.getOrDefault(role, Map.of());
  }

  /** Why the clients cannot act as the role, if that is known to be so. */
  public Optional<String> whyUnusable(String role) {
    if (takenRoles.contains(role)) {
      return Optional.of(
          "the target already has a role \"%s\", and pgtrial takes over none. To act as it, name a database under the target's databases in the agent's config."
              .formatted(role));
    }
    return roles == null || roles.containsKey(role)
        ? Optional.empty()
        : Optional.of(
            "neither its dataset nor its setup names a role \"%s\". %s"
                .formatted(role, Spelling.suggest(role, roles.keySet())));
  }

  /** The evidence of a trial whose clients acted as the role. */
  public TrialDatabase evidence(@Nullable String role, boolean someActAsOwner) {
    List<String> lost = new ArrayList<>(notKept);
    if (rowSecurity && someActAsOwner) {
      lost.addFirst(
          "row-level security, which does not apply to the owner of the tables; give the workload a role");
    }
    return new TrialDatabase(
        collation.encoding(), collation.provider(), collation.locale(), role, lost);
  }
}
