package io.pgtrial.agent.trial;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.agent.emulation.Emulation;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.api.Json;
import io.pgtrial.plan.Durability;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import io.pgtrial.postgres.TestTarget;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Variants whose data are built apart must not differ in anything that was drawn by chance. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class CommonGroundTest {
  /** Each table has more rows than the 30,000 that ANALYZE reads. */
  private static final String EVENTS =
      """
      CREATE TABLE events AS SELECT g AS id, hashint4(g) % 500 AS account, ARRAY[g % 70] AS tags, int4range(g, g + g % 9) AS span FROM generate_series(1, 40000) AS g;
      CREATE INDEX ON events ((id % 333)) WHERE account > 0;
      """;

  private static final String COLUMNS =
      """
      SELECT concat_ws(' ', tablename, attname, inherited, null_frac, n_distinct, correlation,
                       md5(concat(most_common_vals, most_common_freqs, histogram_bounds, most_common_elems, most_common_elem_freqs)))
      FROM pg_stats WHERE schemaname = 'public' AND tablename %1$s
      UNION ALL SELECT relname || ' ' || reltuples FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relname %1$s ORDER BY 1
      """;

  /** What one variant's database answered, and what its report would list as not kept. */
  private record Side(List<List<String>> answers, List<String> notKept) {}

  @AutoClose private final TestHost host = new TestHost();

  @BeforeEach
  void useThreeVersions() {
    host.majors = List.of("14", "17", "18");
  }

  @Test
  void everyVersionPlansFromOneSampleOfWhatItsSetupLeftAlone() throws Exception {
    String setup =
        EVENTS
            + """
            CREATE FUNCTION unprivileged() RETURNS boolean LANGUAGE sql AS $$ SELECT 1 / (NOT rolsuper)::int = 1 FROM pg_roles WHERE rolname = session_user $$;
            CREATE DOMAIN code AS int CHECK (unprivileged());
            CREATE TABLE shifts_the_oids_of_18 (a int NOT NULL);
            CREATE TYPE mood AS ENUM ('low', 'fine', 'high');
            CREATE TABLE parts (id int, name text, mood mood, code code) PARTITION BY HASH (id);
            CREATE TABLE part0 PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 0);
            CREATE TABLE part1 PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 1);
            INSERT INTO parts SELECT id, 'n' || account % 7, (enum_range(NULL::mood))[1 + abs(account) % 3], account FROM events;
            CREATE STATISTICS together ON name, mood, (id % 11) FROM parts;
            CREATE TABLE parent (id int);
            CREATE TABLE child () INHERITS (parent);
            INSERT INTO child SELECT account FROM events;
            """;
    String extended =
        """
        SELECT concat(n_distinct, dependencies, most_common_vals, most_common_freqs) FROM pg_stats_ext
        UNION ALL SELECT concat(n_distinct, most_common_vals, most_common_freqs) FROM pg_stats_ext_exprs
        """;

    Map<String, Side> sides =
        build(
            "",
            """
            variants:
              - {name: first, postgres: 17}
              - {name: older, postgres: 14}
              - {name: newer, postgres: 18, setup: "COMMENT ON TABLE events IS 'harmless'; ALTER TABLE parent ADD CHECK (id < 9999)"}
              - {name: changed, postgres: 18, setup: UPDATE child SET id = 7}
            workloads: [{type: sql, query: SELECT 1, setup: %s}]
            """
                .formatted(Json.write(setup)),
            COLUMNS.formatted("NOT IN ('parent', 'child')"),
            extended,
            "SELECT contype::text FROM pg_constraint WHERE conname = 'code_check'",
            "SELECT tablename || ' ' || n_distinct || most_common_freqs::text FROM pg_stats WHERE tablename IN ('parent', 'child') ORDER BY 1",
            "SELECT DISTINCT reloptions::text FROM pg_class WHERE relname IN ('events', 'part0')");

    List<List<String>> first = sides.get("first").answers();
    assertThat(first.get(0)).anyMatch(row -> row.startsWith("parts mood t"));
    assertThat(first.get(1)).hasSize(2).anyMatch(row -> row.contains("fine"));
    assertThat(first.get(2)).containsExactly("c");
    assertThat(first.get(4)).containsExactly("{autovacuum_analyze_threshold=2147483647}");
    assertThat(sides.values()).allSatisfy(side -> assertThat(side.notKept()).isEmpty());
    assertThat(sides.get("older").answers()).isEqualTo(first);
    assertThat(sides.get("newer").answers()).isEqualTo(first);
    assertThat(sides.get("changed").answers().subList(0, 3)).isEqualTo(first.subList(0, 3));
    assertThat(sides.get("changed").answers().get(3)).containsExactly("child 1{1}", "parent 1{1}");
  }

  @Test
  void oldestVersionGivesItsStatistics() throws Exception {
    assertSameStatistics("13", "18");
  }

  /** An upgrade goes the other way, which every build tests. */
  @Tag("soak")
  @Test
  void oldestVersionTakesStatistics() throws Exception {
    assertSameStatistics("18", "13");
  }

  private void assertSameStatistics(String first, String second) throws Exception {
    host.majors = List.of("13", "18");

    Map<String, Side> sides =
        build(
            "",
            "variants: [{postgres: %s}, {postgres: %s}]\nworkloads: [{type: sql, query: SELECT 1, setup: %s}]"
                .formatted(
                    first,
                    second,
                    Json.write(EVENTS + "CREATE STATISTICS together ON id, account FROM events")),
            COLUMNS.formatted("IS NOT NULL"),
            "SELECT concat(n_distinct, dependencies, most_common_vals) FROM pg_stats_ext");

    assertThat(sides.get("pg13").answers()).noneMatch(List::isEmpty);
    assertThat(sides.get("pg13").notKept()).isEmpty();
    assertThat(sides.get("pg13")).isEqualTo(sides.get("pg18"));
  }

  /** In every build, the test of a setup covers the sharing of statistics between versions. */
  @Tag("soak")
  @Test
  void dumpAndUpgradedDataDirectoryPlanFromOneSampleOnBothVersions() throws Exception {
    try (TestTarget source = new TestTarget("17")) {
      source.psql(EVENTS, "CREATE STATISTICS together ON id, account FROM events");
      source.program(
          "pg_dump",
          "-Fc -f %s '%s'".formatted(host.folder.resolve("dump"), source.url("postgres")));
      TestTarget.run(source.stopCommand());

      for (String data :
          List.of("dump: dump", "data_dir: '" + source.cluster.dataDirectory() + "'")) {
        Map<String, Side> sides =
            build(
                "datasets: {app: {" + data + "}}",
                "variants: [{postgres: 17}, {postgres: 18}]\nworkloads: [{type: sql, query: SELECT 1, dataset: app}]",
                COLUMNS.formatted("IS NOT NULL"),
                "SELECT concat(n_distinct, dependencies, most_common_vals) FROM pg_stats_ext");

        assertThat(sides.get("pg17").answers()).as(data).noneMatch(List::isEmpty);
        assertThat(sides.get("pg18").answers()).as(data).isEqualTo(sides.get("pg17").answers());
      }
    }
  }

  @Test
  void rowsThatAreAMatterOfChanceAreSharedAndThoseThatAVersionDecidesAreNot() throws Exception {
    Files.writeString(
        host.folder.resolve("script.sql"),
        "CREATE TABLE users (id uuid PRIMARY KEY); INSERT INTO users SELECT gen_random_uuid() FROM generate_series(1, 5);");
    String setup =
        """
        CREATE TABLE orders (id serial, buyer uuid REFERENCES users, placed timestamptz DEFAULT now(), twice int GENERATED ALWAYS AS (id * 2) STORED);
        SELECT setval('orders_id_seq', 1 + (random() * 1e6)::int);
        INSERT INTO orders (buyer) TABLE users;
        CREATE MATERIALIZED VIEW latest AS SELECT max(placed) FROM orders;
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE division_by_zero; END';
        CREATE TRIGGER refuse BEFORE INSERT OR TRUNCATE ON users EXECUTE FUNCTION refuse();
        ALTER TABLE users ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
        CREATE POLICY everyone ON users FOR SELECT USING (true);
        CREATE TABLE versions AS SELECT left(current_setting('server_version'), 2) AS major;
        """;

    Map<String, Side> sides =
        build(
            "datasets: {script: {dump: script.sql}}",
            "variants: [{postgres: 17}, {postgres: 18}]\nworkloads: [{type: sql, query: SELECT 1, dataset: script, setup: %s}]"
                .formatted(Json.write(setup)),
            "SELECT concat(orders, users, latest, last_value) FROM orders JOIN users ON users.id = buyer, latest, orders_id_seq ORDER BY 1",
            "SELECT concat_ws(' ', conname, tgenabled, relforcerowsecurity) FROM pg_constraint, pg_trigger, pg_class WHERE contype = 'f' AND tgname = 'refuse' AND relname = 'users'",
            "TABLE versions");

    List<String> orders = sides.get("pg17").answers().getFirst();
    List<String> guards = List.of("orders_buyer_fkey O t");
    assertThat(orders).hasSize(5);
    assertThat(sides.get("pg17").answers()).containsExactly(orders, guards, List.of("17"));
    assertThat(sides.get("pg18").answers()).containsExactly(orders, guards, List.of("18"));
    assertThat(sides.get("pg17").notKept())
        .anyMatch(loss -> loss.contains("public.orders") && !loss.contains("versions"));
  }

  @Test
  void variantWhoseSetupMakesATableUnloggedLosesItsDurability() throws Exception {
    Map<String, Side> sides =
        build(
            "",
            """
            variants: [{name: safe, postgres: 18}, {name: fast, postgres: 18, setup: ALTER TABLE t SET UNLOGGED}]
            workloads: [{type: sql, query: SELECT 1, setup: "CREATE TABLE t (); CREATE UNLOGGED TABLE cache ()"}]
            """);

    assertThat(sides.get("safe").notKept()).isEmpty();
    assertThat(sides.get("fast").notKept())
        .containsExactly(Durability.LOST_BY_SETUP + "the unlogged table t");
  }

  @Test
  void targetTakesTheStatisticsAsFarAsItsRoleAllowsAndSaysWhereItCannot() throws Exception {
    try (TestTarget newer = new TestTarget("18");
        TestTarget older = new TestTarget("17")) {
      for (TestTarget target : List.of(newer, older)) {
        target.psql(
            "CREATE ROLE cloud LOGIN CREATEDB CREATEROLE PASSWORD '" + TestTarget.PASSWORD + "'");
      }

      Map<String, Side> sides =
          build(
              "targets: {newer: {url: '%s'}, older: {url: '%s'}}"
                  .formatted(newer.url("cloud"), older.url("cloud")),
              """
              variants:
                - {name: first, target: older}
                - {name: newer, target: newer}
                - {name: older, target: older, setup: SELECT 1}
              workloads: [{type: sql, cache: keep, query: SELECT 1, setup: %s}]
              """
                  .formatted(
                      Json.write(EVENTS + "CREATE TABLE drawn AS SELECT random() AS number;")),
              COLUMNS.formatted("IS NOT NULL"),
              "TABLE drawn");

      assertThat(sides.get("newer")).isEqualTo(sides.get("first"));
      assertThat(sides.get("first").notKept()).isEmpty();
      assertThat(sides.get("older").answers().getLast())
          .isEqualTo(sides.get("first").answers().getLast());
      assertThat(sides.get("older").notKept())
          .singleElement()
          .asString()
          .contains("the same statistics", "no superuser", "public.events")
          .doesNotContain("drawn");
    }
  }

  /** Builds the datasets of a plan with one scenario, and puts the queries to each variant. */
  private Map<String, Side> build(String config, String keys, String... queries) throws Exception {
    Plan plan = Plan.parse(TestHost.assignment(keys, 1).plan());
    Scenario scenario = plan.scenarios().getFirst();
    Resources resources = host.resources(config);
    PageCache cache = new PageCache(plan.evict(), resources.config());
    Map<String, Side> sides = new HashMap<>();
    try (Emulation emulation = new Emulation(resources.config().emulation(), resources.data());
        Providers providers = new Providers(emulation)) {
      providers.open(plan, resources, cache, _ -> {});
      Preparation preparation = Preparation.of(plan, providers, cache, _ -> {});
      for (Variant variant : plan.variants()) {
        Testbed testbed = preparation.testbed(scenario, variant);
        testbed.restore();
        try (TestedServer server = testbed.start(Map.of())) {
          List<List<String>> answers = new ArrayList<>();
          for (String query : queries) {
            answers.add(server.workload().column(query));
          }
          sides.put(variant.name(), new Side(answers, testbed.profile().notKept()));
        }
      }
    }
    return sides;
  }
}
