package io.pgtrial.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.launch.DatabaseUrl;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Migrates rows of 0.2.0 that its frozen warehouse happens to lack. */
class StoredNightsTest extends ServiceTestBase {
  private static final String LAST_MIGRATION_OF_0_2 = "19";
  private static final String ROWS =
      """
      INSERT INTO control.runs (name, labels, plan, seed, margin, submitted_by)
      SELECT 'nightly', '{}', 'a plan', night, 0.05, 'sso:ann' FROM generate_series(1, 3) night ORDER BY night;
      INSERT INTO warehouse.series (sha256, plan, workload, scenario, variant, host, dataset_version, metric)
      SELECT data, 'nightly', 'w', 'default', 'pg18', 'h', data, 'tps' FROM unnest('{shop@a+C, shop@b+C, other@a}'::text[]) data;
      INSERT INTO warehouse.points (series_id, run_id, measured_at, value, trials, circumstances)
      SELECT seed, run_id, now(), 1, 1, '{}' FROM control.runs;
      INSERT INTO warehouse.gates (run_id, position, host, workload, scenario, variant, metric, kind, "limit", observations, estimate, outcome)
      SELECT run_id, 1, 'h', 'w', 'default', 'pg18', 'tps', 'max_regression', 0.1, 3, 0.5, 'failed' FROM control.runs WHERE seed = 2;
      INSERT INTO control.assignments (run_id, submitted_by, requirement)
      SELECT run_id, submitted_by, '{"labels": {}, "features": ["notify"]}' FROM control.runs WHERE seed = 3;
      INSERT INTO control.channels (name, url, format, secret)
      VALUES ('bare', '', 'json', repeat('key', 20)), ('encoded', '', 'json', 'whsec_a2V5'), ('unsigned', '', 'json', NULL);
      """;

  private static JdbcClient stored;

  @BeforeAll
  static void migrate() {
    WAREHOUSE.sql("CREATE DATABASE stored_nights").update();
    PGSimpleDataSource database = new PGSimpleDataSource();
    DatabaseUrl url = SERVICE.getBean(DatabaseUrl.class);
    database.setUrl(url.jdbcUrl());
    database.setUser(url.credentials().get("user"));
    database.setPassword(url.credentials().get("password"));
    database.setDatabaseName("stored_nights");
    stored = JdbcClient.create(database);
    FluentConfiguration flyway =
        Flyway.configure().dataSource(database).schemas("control", "warehouse", "reporting");
    // The repeatable migrations are today's, so they wait for today's tables.
    flyway.target(LAST_MIGRATION_OF_0_2).repeatableSqlMigrationPrefix("none").load().migrate();
    stored.sql(ROWS).update();
    flyway.target("latest").repeatableSqlMigrationPrefix("R").load().migrate();
  }

  @Test
  void seriesOfOneDatasetBecomeOneAndItsFailedNightIsHeld() {
    assertThat(
            column(
                "SELECT concat_ws(' ', series_id, dataset_version, held::text) FROM reporting.history ORDER BY 1"))
        .containsExactly("1 shop@a+C false", "1 shop@b+C true", "3 other@a false");
    assertThat(
            column(
                "SELECT series_id FROM warehouse.series WHERE sha256 = warehouse.series_key('nightly', 'w', 'default', 'pg18', 'h', 'shop', 'tps', false, '')"))
        .containsExactly("1");
  }

  @Test
  void queuedRunNoLongerAsksForFeatures() {
    assertThat(column("SELECT requirement FROM control.assignments"))
        .containsExactly("{\"labels\": {}}");
  }

  @Test
  void channelsKeepTheirKeys() {
    assertThat(column("SELECT secret FROM control.channels ORDER BY name"))
        .containsExactly("whsec_" + "a2V5".repeat(20), "whsec_a2V5", null);
  }

  @Test
  void nameThatSeveralPeopleMayHaveSharedGoesToNobody() {
    assertThat(column("SELECT name FROM control.people WHERE subject IS NULL"))
        .containsExactly("sso:ann");
  }

  private static List<String> column(String query) {
    return stored.sql(query).query((row, _) -> row.getString(1)).list();
  }
}
