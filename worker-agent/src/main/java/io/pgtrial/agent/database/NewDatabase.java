package io.pgtrial.agent.database;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.plan.DatabaseLocale;
import io.pgtrial.sql.Token;
import java.sql.SQLException;

/** Creates the empty database of a dataset, in its encoding and locale. */
final class NewDatabase {
  private static final int FIRST_VERSION_WITH_PROVIDERS = 15;
  private static final int FIRST_VERSION_WITH_BUILTIN = 17;

  private NewDatabase() {}

  /** Creates the database. A locale that the server lacks is an error. */
  static void create(BuildSite site, DatabaseLocale wanted) throws SQLException {
    if (site.isOwnCluster() && wanted.equals(DatabaseLocale.UNSTATED)) {
      // The empty cluster already has a database with this encoding and locale.
      return;
    }
    String options = options(wanted, site.major());
    try {
      site.admin()
          .execute(
              // ICU would otherwise take any name, with a warning, for its root locale.
              "SELECT set_config(name, 'error', false) FROM pg_settings WHERE name = 'icu_validation_level'",
              "SELECT set_config(name, 'copy', false) FROM pg_settings WHERE name = 'file_copy_method'",
              "DROP DATABASE IF EXISTS " + site.database(),
              "CREATE DATABASE "
                  + site.database()
                  + " OWNER "
                  + site.workload().user()
                  + " TEMPLATE template0 "
                  + options);
    } catch (SQLException e) {
      if (wanted.equals(DatabaseLocale.UNSTATED)) {
        throw e;
      }
      throw new SQLException(
          "PostgreSQL %s cannot make a database with %s: %s\nInstall the locale on the server's host (locale-gen, or localedef), or choose another with the plan's database key."
              .formatted(site.major(), options.replace(" E'", " '"), e.getMessage()),
          e);
    }
    if (!site.isOwnCluster()) {
      prepareOnTarget(site);
    }
  }

  /**
   * A managed server may give the schema public to its administrators instead of the database's
   * owner.
   */
  private static void prepareOnTarget(BuildSite site) throws SQLException {
    site.admin().execute("REVOKE CONNECT ON DATABASE " + site.database() + " FROM PUBLIC");
    String unwritable =
        "SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = 'public' AND NOT pg_catalog.has_schema_privilege(oid, 'CREATE')";
    if (site.workload().value(unwritable).isPresent()) {
      site.adminInDatabase()
          .execute(
              "GRANT ALL ON SCHEMA public TO " + site.workload().user() + " WITH GRANT OPTION");
      if (site.workload().value(unwritable).isPresent()) {
        // The default search path begins with the schema that is named after the role.
        site.workload().execute("CREATE SCHEMA AUTHORIZATION CURRENT_USER");
      }
    }
  }

  private static String options(DatabaseLocale wanted, int major) throws SQLException {
    DatabaseLocale.Provider provider =
        requireNonNullElse(wanted.provider(), DatabaseLocale.Provider.LIBC);
    String locale = requireNonNullElse(wanted.locale(), "C");
    String ofLibc = provider == DatabaseLocale.Provider.LIBC ? locale : "C";
    String options =
        "ENCODING %s LC_COLLATE %s LC_CTYPE %s"
            .formatted(
                Token.literal(requireNonNullElse(wanted.encoding(), "UTF8")),
                Token.literal(requireNonNullElse(wanted.lcCollate(), ofLibc)),
                Token.literal(requireNonNullElse(wanted.lcCtype(), ofLibc)));
    if (provider == DatabaseLocale.Provider.LIBC) {
      return options + (major >= FIRST_VERSION_WITH_PROVIDERS ? " LOCALE_PROVIDER libc" : "");
    }
    if (major
        < (provider == DatabaseLocale.Provider.ICU
            ? FIRST_VERSION_WITH_PROVIDERS
            : FIRST_VERSION_WITH_BUILTIN)) {
      throw new SQLException(
          "PostgreSQL %s has no databases with the locale provider %s. Choose another with the plan's database key."
              .formatted(major, provider));
    }
    return "%s LOCALE_PROVIDER %s %s_LOCALE %s%s"
        .formatted(
            options,
            provider,
            provider.name(),
            Token.literal(locale),
            wanted.icuRules() == null ? "" : " ICU_RULES " + Token.literal(wanted.icuRules()));
  }
}
