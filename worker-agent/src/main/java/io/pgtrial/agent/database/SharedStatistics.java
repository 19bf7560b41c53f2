package io.pgtrial.agent.database;

import io.pgtrial.api.internal.Lists;
import io.pgtrial.driver.jdbc.Endpoint;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives every build of a workload's data the same statistics. ANALYZE samples at random and cannot
 * be seeded, so each estimate is copied from the first build that made it.
 */
record SharedStatistics(BuildSite site, CommonGround ground, Losses losses) {
  /**
   * An estimate in the forms in which its build could read it.
   *
   * @param ofCatalog for {@link StatisticsCatalog}
   * @param ofViews for {@link StatisticsViews}
   */
  record Sample(@Nullable String ofCatalog, @Nullable String ofViews) {}

  /**
   * With these settings a value's text is exact and reads back alike, whatever a setup has set for
   * its database or its role.
   */
  static final Map<String, String> SESSION =
      Map.of(
          "default_transaction_read_only", "off",
          "statement_timeout", "0",
          "idle_in_transaction_session_timeout", "0",
          "standard_conforming_strings", "on",
          "array_nulls", "on",
          "extra_float_digits", "3",
          "intervalstyle", "postgres",
          "bytea_output", "hex",
          "lc_monetary", "C",
          "synchronize_seqscans", "off");

  private static final String HOLD =
      """
      SELECT format('ALTER TABLE %s SET (autovacuum_analyze_threshold = 2147483647)', oid::regclass) FROM pg_catalog.pg_class
      WHERE oid >= 16384 AND relkind IN ('r', 'm') AND relpersistence <> 't' AND pg_has_role(relowner, 'USAGE')
      """;

  /** Keeps autovacuum from analyzing the tables, though not from vacuuming them. */
  static void hold(Endpoint owner) throws SQLException {
    owner.execute(owner.column(HOLD).toArray(String[]::new));
  }

  /**
   * Takes the estimates that an earlier build has made, and leaves the others for later builds.
   *
   * @param keyOf is equal in two builds exactly if they should share an estimate
   */
  void share(List<Estimate> estimates, Function<Estimate, String> keyOf)
      throws IOException, SQLException {
    Map<String, Sample> samples = ground.samples();
    Set<String> unshared = new TreeSet<>();
    boolean isSuperuser;
    try (StatisticsAccess views = new StatisticsViews(site);
        StatisticsAccess catalog = StatisticsCatalog.open(site).orElse(null)) {
      isSuperuser = catalog != null;
      for (Estimate estimate : estimates) {
        Sample sample = samples.get(keyOf.apply(estimate));
        if (sample == null) {
          samples.put(
              keyOf.apply(estimate), new Sample(read(catalog, estimate), read(views, estimate)));
          continue;
        }
        boolean written =
            (catalog != null && sample.ofCatalog() != null)
                ? catalog.write(estimate, sample.ofCatalog())
                : (sample.ofViews() != null && views.write(estimate, sample.ofViews()));
        if (!written && estimate.sampled()) {
          unshared.add(estimate.table());
        }
      }
    }
    ground.keep(samples);
    if (!unshared.isEmpty()) {
      losses.add(
          "the same statistics as the other variants, so a query plan may differ by chance",
          (isSuperuser
                  ? "not all could be copied for "
                  : "a role that is no superuser can write them only from PostgreSQL 18, and never extended ones, so ANALYZE took its own sample of ")
              + Lists.inWords(unshared));
    }
  }

  private static @Nullable String read(@Nullable StatisticsAccess access, Estimate estimate)
      throws SQLException {
    return (access == null ? Optional.<String>empty() : access.read(estimate)).orElse(null);
  }
}
