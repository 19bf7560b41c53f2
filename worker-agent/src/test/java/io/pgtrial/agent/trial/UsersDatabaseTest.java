package io.pgtrial.agent.trial;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.pgtrial.agent.doctor.ConfigChecks;
import io.pgtrial.api.Json;
import io.pgtrial.api.agent.Finding;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.TrialDatabase;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.postgres.TestTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class UsersDatabaseTest {
  private static final List<String> QUERIES =
      List.of(
          "SELECT name FROM customers ORDER BY name LIMIT 2000",
          "SELECT count(*) FROM customers WHERE name LIKE 'xylo10%'",
          "SELECT count(*) FROM customers WHERE name ILIKE 'ärger%'",
          "SELECT name FROM customers WHERE name % 'zebra5000' ORDER BY id",
          "SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1",
          "SELECT placed::date, count(*) FROM orders WHERE placed >= '2026-02-01' GROUP BY 1 ORDER BY 1",
          "SELECT * FROM all_orders",
          "SELECT current_user, has_table_privilege('customers', 'UPDATE'), current_setting('work_mem'), current_setting('random_page_cost')",
          "SELECT DISTINCT who FROM entries",
          "SELECT count(*) > 0 FROM extensions.pg_stat_statements");

  @AutoClose private final TestHost host = new TestHost();
  private final String answers;
  private final String plans;

  UsersDatabaseTest() throws Exception {
    try (TestTarget source = new TestTarget("17")) {
      source.psql(
          "CREATE ROLE shop_owner",
          "CREATE ROLE readers",
          "CREATE ROLE app_rw LOGIN IN ROLE readers PASSWORD '" + TestTarget.PASSWORD + "'",
          "CREATE DATABASE shop OWNER shop_owner TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'",
          "ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements");
      TestTarget.run(source.stopCommand());
      TestTarget.run(source.startCommand());
      String shop = " '" + source.url("postgres", "shop") + "'";
      source.program(
          "psql",
          "-Xq -vON_ERROR_STOP=1 -f "
              + Path.of("src/test/resources/shop.sql").toAbsolutePath()
              + shop);
      answers = sameAsIn(source, "");
      plans = sameAsIn(source, "EXPLAIN (COSTS OFF) ");
      source.program("pg_dump", "-Fc -f " + host.folder.resolve("shop.dump") + shop);
      source.program("pg_dump", "--create -Z gzip -f " + host.folder.resolve("shop.sql.gz") + shop);

      source.program("pg_dump", "-Fd -f " + host.folder.resolve("folder") + shop);
      source.program("pg_dump", "-Ft" + shop + " | gzip > " + host.folder.resolve("shop.tar.gz"));
      source.program(
          "pg_dump",
          "--clean"
              + shop
              + " | sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16 > "
              + host.folder.resolve("windows.sql"));
      source.program(
          "pg_dumpall",
          "--globals-only --no-role-passwords -f %s -d '%s' -l shop"
              .formatted(host.folder.resolve("roles.sql"), source.url("app_rw", "shop")));
      source.program(
          "pg_dump",
          "--create" + shop + " | sed '/^CREATE INDEX/,$d' > " + host.folder.resolve("cut.sql"));
      source.program(
          "pg_dumpall",
          "--globals-only -d"
              + shop
              + " | sed '/^GRANT/,$d' > "
              + host.folder.resolve("cut-roles.sql"));
      // The data directory is to look as if it came from a host with another version of ICU.
      source.psqlAt(
          source.url("postgres", "shop"),
          "CREATE TABLE public.words AS SELECT 'a' AS word",
          "CREATE INDEX words_index ON public.words (word)",
          "UPDATE pg_database SET datcollversion = '1' WHERE datname = 'shop'");
      TestTarget.run(source.stopCommand());
      Files.move(source.cluster.dataDirectory(), host.folder.resolve("snapshot"));
    }
    host.config =
        """
        datasets:
          custom: {dump: shop.dump, globals: roles.sql, version: 3}
          plain: {dump: shop.sql.gz, globals: roles.sql}
          snapshot: {data_dir: snapshot}
          folder: {dump: folder}
          tar: {dump: shop.tar.gz}
          windows: {dump: windows.sql}
          cut: {dump: cut.sql}
          cut-roles: {dump: shop.dump, globals: cut-roles.sql}
        """;
  }

  @ParameterizedTest
  @ValueSource(strings = {"custom", "plain", "snapshot"})
  void tenQueriesGiveTheSourcesAnswersOnBothVersionsAndItsPlansOn17(String dataset) {
    host.trials(
        """
        variants: [{postgres: 17}, {postgres: 18, workloads: answers}]
        workloads:
          - {name: answers, type: sql, cache: keep, dataset: %1$s, role: app_rw, query: %2$s}
          - {name: plans, type: sql, cache: keep, dataset: %1$s, role: app_rw, query: %3$s}
        """
            .formatted(
                dataset,
                Json.write("INSERT INTO carts VALUES (2); " + answers),
                Json.write(plans)));

    assertThat(host.ended())
        .hasSize(3)
        .extracting(TrialUpdate::end)
        .allSatisfy(
            trial -> {
              assertThat(trial.status()).as(trial.reason()).isEqualTo(TrialStatus.VALID);
              assertThat(trial.evidence().work().rows()).isEqualTo(QUERIES.size());
              assertThat(trial.evidence().data().database())
                  .extracting(
                      TrialDatabase::encoding,
                      TrialDatabase::localeProvider,
                      TrialDatabase::locale,
                      TrialDatabase::role)
                  .containsExactly("UTF8", "icu", "en-US", "app_rw");
              assertThat(trial.evidence().configuration().settingSources())
                  .contains(
                      entry("work_mem", "ALTER DATABASE"), entry("random_page_cost", "ALTER ROLE"));
            });
  }

  @Test
  void indexesOfADataDirectoryFromAnotherVersionOfItsCollationAreRebuilt() {
    Evidence evidence =
        host.trials(
                """
                variants: [{postgres: 17}]
                workloads: [{type: sql, cache: keep, dataset: snapshot, query: "SELECT FROM pg_class WHERE relname = 'words_index' AND relfilenode <> oid"}]
                """)
            .getFirst()
            .evidence();

    assertThat(evidence.work().rows()).isOne();
    assertThat(evidence.data().database().notKept())
        .anyMatch(loss -> loss.contains("were rebuilt"));
  }

  @Test
  void variantsSettingsOutrankTheDatabasesAndThoseItsConfigurationFile() {
    host.trials(
        """
        postgresql_conf: "work_mem = 2MB\\nmaintenance_work_mem = 3MB"
        variants: [{name: conf, postgres: 18}, {name: own, postgres: 18, settings: {work_mem: 1MB, app.tenant: 7}}]
        workloads:
          - {name: tenant, type: sql, cache: keep, dataset: custom, role: app_rw, query: TABLE orders}
          - {name: owner, type: sql, cache: keep, dataset: custom, query: TABLE orders}
        """);

    assertThat(host.trial("tenant", "conf").evidence().configuration().settings())
        .contains(
            entry("work_mem", "9MB"),
            entry("maintenance_work_mem", "3MB"),
            entry("app.tenant", "3"));
    assertThat(host.trial("tenant", "own").evidence().configuration().settings())
        .contains(entry("work_mem", "1MB"), entry("app.tenant", "7"));
    assertThat(host.ended())
        .extracting(
            TrialUpdate::workload,
            TrialUpdate::variant,
            trial -> trial.end().evidence().work().rows())
        .containsExactlyInAnyOrder(
            tuple("tenant", "conf", 1800L),
            tuple("tenant", "own", 0L),
            tuple("owner", "conf", 9000L),
            tuple("owner", "own", 9000L));
    assertThat(host.trial("owner", "own").evidence().data().database().notKept())
        .anyMatch(loss -> loss.startsWith("row-level security"));
    assertThat(host.trial("owner", "own").evidence().data().dataset()).isEqualTo("custom@3+en-US");
  }

  @ParameterizedTest
  @CsvSource({"folder, en-US", "tar, en-US", "'windows, database: {locale: C}', C"})
  void everyFormatIsRestoredInTheLocaleThatItOrThePlanNames(String dataset, String locale) {
    Evidence evidence =
        host.trials(
                "variants: [{postgres: 18}]\nworkloads: [{type: sql, cache: keep, dataset: %s, query: \"SELECT FROM sales.customers WHERE name LIKE 'Ärger%%'\"}]"
                    .formatted(dataset))
            .getFirst()
            .evidence();

    assertThat(evidence.work().rows()).isEqualTo(1000);
    assertThat(evidence.data().database().locale()).isEqualTo(locale);
    assertThat(evidence.data().database().notKept())
        .filteredOn(loss -> loss.contains("--create"))
        .hasSize(locale.equals("C") ? 1 : 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      dataset: custom, role: app_wr                     | Did you mean "app_rw"?
      database: {locale: xx_YY.UTF-8}                   | Install the locale
      database: {locale_provider: icu, locale: nonsense} | Install the locale
      dataset: snapshot, database: {locale: C}          | cannot be changed
      dataset: windows                                  | does not name its locale
      dataset: cut                                      | cut.sql has been cut short
      dataset: cut-roles                                | cut-roles.sql has been cut short
      extensions: pg_trigm                              | Did you mean "pg_trgm"?
      """)
  void whatCannotBeHadEndsTheRunWithTheCause(String keys, String cause) {
    assertThat(
            host.run(
                    "variants: [{postgres: 18}]\nworkloads: [{type: sql, query: SELECT 1, "
                        + keys
                        + "}]")
                .reason())
        .contains(cause);
  }

  @Test
  void doctorSaysWhatEachDatasetWouldLoseOrFailAt() throws IOException {
    Files.writeString(
        host.folder.resolve("new.sql"), "CREATE TABLE t (\n  id uuid DEFAULT uuidv7()\n);\n");
    Resources resources =
        host.resources("datasets: {new: {dump: new.sql}, shop: {dump: shop.dump}}");

    List<Finding> findings = ConfigChecks.all(resources.config(), resources.datasets());

    assertThat(findings)
        .extracting(Finding::check, Finding::level)
        .containsExactly(
            tuple("dataset new on 17", Finding.Level.PROBLEM),
            tuple("dataset new on 18", Finding.Level.OK),
            tuple("dataset shop on 17", Finding.Level.WARNING),
            tuple("dataset shop on 18", Finding.Level.WARNING));
    assertThat(findings.getFirst().detail()).contains("line 3", "uuidv7() does not exist");
    assertThat(findings.getLast().detail()).contains("icu locale en-US");
    assertThat(findings.getLast().remedy()).contains("row-level security", "powers of postgres");
  }

  /**
   * A query that returns a row for each of the ten whose output is what the source gives the
   * application's role.
   */
  private static String sameAsIn(TestTarget source, String prefix) {
    return QUERIES.stream()
        .map(query -> "answer_of($q$" + prefix + query + "$q$)")
        .map(
            call ->
                "SELECT WHERE %s = '%s'"
                    .formatted(call, source.psqlAt(source.url("app_rw", "shop"), "SELECT " + call)))
        .collect(joining(" UNION ALL "));
  }
}
