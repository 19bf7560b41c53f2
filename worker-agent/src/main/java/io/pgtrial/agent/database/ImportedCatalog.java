package io.pgtrial.agent.database;

import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Rows;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.sql.Protocol;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the roles and settings of a cluster that was copied from someone's data directory. */
public final class ImportedCatalog {
  /** The comment on the role that has the name of the source's bootstrap superuser. */
  public static final String FORMER_SUPERUSER = "the former bootstrap superuser";

  private static final String SETTINGS =
      """
      SELECT CASE WHEN setdatabase <> 0 THEN 'source' END, rolname, split_part(setting, '=', 1), substr(setting, strpos(setting, '=') + 1)
      FROM pg_db_role_setting LEFT JOIN pg_roles ON pg_roles.oid = setrole, unnest(setconfig) AS setting
      """;

  private static final String OTHER_COLLATION_VERSION =
      """
      SELECT format('it was made with version %s of its locale, and this host has %s', datcollversion, pg_database_collation_actual_version(oid))
      FROM pg_database WHERE datname = ? AND datcollversion <> pg_database_collation_actual_version(oid)
      """;

  /** The OID 100 stands for the database's own collation. */
  private static final String REBUILD_INDEXES =
      """
      SELECT format('REINDEX INDEX %s', indexrelid::regclass) FROM pg_catalog.pg_index JOIN pg_catalog.pg_class ON oid = indexrelid
      WHERE oid >= 16384 AND relkind = 'i' AND indisvalid AND 100 = ANY (indcollation) AND pg_has_role(relowner, 'USAGE')
      """;

  private static final int FIRST_VERSION_WITH_COLLATION_VERSIONS = 15;

  private ImportedCatalog() {}

  /**
   * Moves the settings out of the catalog, where they would override a variant's, and into the
   * outline. Returns the name of the source's bootstrap superuser.
   */
  static String readInto(Outline outline, BuildSite site, Losses losses) throws SQLException {
    Endpoint admin = site.admin();

    for (String keyword : List.of("nosuperuser", "superuser")) {
      admin
          .column(
              "SELECT rolname FROM pg_roles WHERE rolsuper = (? = 'superuser') ORDER BY rolname",
              keyword)
          .forEach(name -> outline.roles.add(new Roles.Change.Attribute(name, keyword)));
    }
    try (Wire wire = Wire.open(admin, Protocol.SIMPLE)) {
      List<Rows> results = new ArrayList<>();
      wire.execute(SETTINGS, results);
      results
          .getFirst()
          .values()
          .forEach(row -> outline.set(row.get(0), row.get(1), row.get(2), row.get(3)));
      wire.execute("DELETE FROM pg_db_role_setting");
    }
    losses.add("its configuration files; give them as postgresql_conf");
    return admin
        .value(
            "SELECT rolname FROM pg_roles WHERE shobj_description(oid, 'pg_authid') = ?",
            FORMER_SUPERUSER)
        .orElseThrow();
  }

  /**
   * Rebuilds the indexes on text if this host's library may sort otherwise than the source's did,
   * since they could then miss rows. The workload's role must already own the tables.
   */
  static void rebuildIndexesOfOtherCollation(BuildSite site, Losses losses) throws SQLException {
    Optional<String> cause =
        site.major() >= FIRST_VERSION_WITH_COLLATION_VERSIONS
            ? site.admin().value(OTHER_COLLATION_VERSION, site.database())
            : Optional.empty();
    if (cause.isPresent()) {
      site.workload().execute(site.workload().column(REBUILD_INDEXES).toArray(String[]::new));
      losses.add("its indexes on text, which were rebuilt in this host's order", cause.get());
    }
  }
}
