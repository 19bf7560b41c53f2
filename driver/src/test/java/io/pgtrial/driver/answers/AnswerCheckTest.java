package io.pgtrial.driver.answers;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.api.run.AnswerFinding;
import io.pgtrial.api.run.Checked;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.plan.Query;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AnswerCheckTest {
  private static final String SCHEMA =
      """
      CREATE TABLE users AS SELECT g AS id, g * 10 AS balance FROM generate_series(1, 100) g;
      ALTER TABLE users ADD PRIMARY KEY (id);
      CREATE TABLE gone AS SELECT g AS id, timestamptz '2026-01-01' AS at FROM generate_series(1, 100) g;
      CREATE TABLE names (name text COLLATE "C", kind int); INSERT INTO names VALUES ('a', 1), ('B', 1), ('c', 2), ('D', 2), ('c', 3);
      CREATE TABLE typed AS SELECT 1 AS n, 'x' AS label;
      CREATE TABLE swapped (id int, owner text); INSERT INTO swapped VALUES (1, 'ann'), (2, 'bob');
      CREATE TABLE moved AS SELECT g AS id, g % 3 AS kind, 1 / g::float8 AS share, g::float4 AS level FROM generate_series(1, 3000) g;
      CREATE TABLE levels AS SELECT g::float4 AS level FROM generate_series(1, 100000) g;
      CREATE TYPE mood AS ENUM ('glad'); CREATE TABLE wider (id serial, mood mood DEFAULT 'glad', at timestamptz DEFAULT now());
      INSERT INTO wider DEFAULT VALUES; UPDATE wider SET at = '2026-01-01';
      CREATE TABLE w (a int); CREATE TABLE child (p int); CREATE TABLE notes (note text); CREATE TABLE audit (note text);
      CREATE TABLE logged (a int); CREATE TABLE parted (a int);
      CREATE TABLE uq (email text UNIQUE); INSERT INTO uq VALUES ('a@example.com');
      CREATE TABLE orders AS SELECT g AS id, 'new' AS status FROM generate_series(1, 100) g;
      CREATE FUNCTION pay(int) RETURNS void LANGUAGE sql AS $$UPDATE orders SET status = 'paid' WHERE id = $1$$;
      CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE held (id int REFERENCES parent ON DELETE RESTRICT);
      INSERT INTO parent VALUES (1); INSERT INTO held VALUES (1);
      CREATE TABLE stamped (n int, at timestamptz DEFAULT now()); CREATE TABLE expiring (n int, until timestamp DEFAULT now() + '30 days');
      CREATE TABLE keyed (n int, id uuid DEFAULT gen_random_uuid()); CREATE TABLE emptying (a int);
      CREATE TABLE numbered (n int, id serial); ALTER SEQUENCE numbered_id_seq RESTART 5000;
      CREATE TABLE skipping (n int, id serial, coin bool DEFAULT random() < 0.5, due timestamptz DEFAULT now() + random() * interval '9 days');
      CREATE TABLE epochs AS SELECT 1700000000::float8 AS at;
      CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NOTIFY news; RETURN NULL; END$$;
      CREATE TABLE told (a int); CREATE TRIGGER tell AFTER INSERT ON told EXECUTE FUNCTION tell();
      """;
  private static final String MIGRATION =
      """
      UPDATE users SET balance = balance * 100;
      DELETE FROM gone;
      ALTER TABLE names ALTER name TYPE text COLLATE "en-x-icu";
      ALTER TABLE typed ALTER n TYPE text; ALTER TABLE typed RENAME label TO title;
      UPDATE swapped SET id = 3 - id;
      UPDATE moved SET id = id WHERE id < 1000;
      UPDATE levels SET level = 2 * level WHERE level = 500;
      ALTER TABLE wider ADD extra int DEFAULT 1;
      CREATE FUNCTION no() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'always fails'; END$$;
      CREATE CONSTRAINT TRIGGER no AFTER INSERT ON w DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no();
      ALTER TABLE child ADD FOREIGN KEY (p) REFERENCES parent DEFERRABLE INITIALLY DEFERRED;
      CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN NEW.note = upper(NEW.note); RETURN NEW; END$$;
      CREATE TRIGGER shout BEFORE INSERT ON notes FOR EACH ROW EXECUTE FUNCTION shout();
      CREATE FUNCTION log() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO audit VALUES ('x'); RETURN NULL; END$$;
      CREATE CONSTRAINT TRIGGER log AFTER INSERT ON logged DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION log();
      DROP TABLE parted; CREATE TABLE parted (a int) PARTITION BY LIST (a); CREATE TABLE parted_1 PARTITION OF parted DEFAULT;
      ALTER TABLE uq RENAME email TO mail;
      ALTER TABLE orders ADD CHECK (status <> 'paid');
      ALTER TABLE stamped ALTER at DROP DEFAULT; ALTER TABLE expiring ALTER until SET DEFAULT now() - interval '30 days';
      ALTER TABLE keyed ALTER id SET DEFAULT '00000000-0000-0000-0000-000000000000';
      ALTER SEQUENCE numbered_id_seq RESTART; ALTER SEQUENCE skipping_id_seq RESTART 5000; UPDATE epochs SET at = at + 1;
      CREATE FUNCTION empty() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN TRUNCATE swapped; RETURN NULL; END$$;
      CREATE TRIGGER empty AFTER INSERT ON emptying EXECUTE FUNCTION empty();
      DROP TRIGGER tell ON told;
      """;

  private final Path folder = TestPostgres.scratchFolder();
  private final List<Server> servers = new ArrayList<>();
  private Database on17;
  private Database on18;
  private Database migrated;

  @BeforeAll
  void createDatabases() throws IOException, SQLException {
    Endpoint seventeen = start("17");
    Endpoint eighteen = start("18");
    on17 = create(seventeen, "app", "");
    on18 = create(eighteen, "app", "");
    migrated = create(eighteen, "migrated", MIGRATION);
  }

  @AfterAll
  void stop() throws IOException {
    servers.forEach(Server::discard);
    Folders.delete(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM users WHERE id = 7 LIMIT 1            | DIFFERENT | It returns 1 row with other values in the column balance.
          SELECT * FROM users LIMIT 1                         | DIFFERENT | It returns 1 row with other values in the column balance.
          SELECT balance, random(), now() FROM users          | DIFFERENT | It returns 100 rows with other values in the column balance.
          SELECT id, now() - at AS age FROM gone              | DIFFERENT | It returns 0 rows, and the baseline 100.
          SELECT now() FROM gone                              | DIFFERENT | It returns 0 rows, and the baseline 100.
          SELECT name FROM names ORDER BY name                | DIFFERENT | It returns 5 rows in another order.
          SELECT name, kind FROM names ORDER BY name LIMIT 9  | DIFFERENT | It returns 5 rows in another order.
          SELECT * FROM (TABLE names ORDER BY 1, 2) AS sorted | DIFFERENT | It returns 5 rows in another order.
          SELECT * FROM typed                                 | DIFFERENT | It returns the column n as text instead of integer, lacks the column label and adds the column title.
          SELECT * FROM swapped                               | DIFFERENT | It returns 2 rows in which the same values are combined differently.
          SELECT * FROM levels                                | DIFFERENT | It returns 100,000 rows with other values in the column level.
          SELECT 1; SELECT count(*) FROM gone                 | DIFFERENT | Its statement 2 returns 1 row with other values in the column count.
          DELETE FROM gone WHERE id = 1                       | DIFFERENT | It changes 0 rows, and the baseline 1.
          INSERT INTO notes VALUES ('quiet')                  | DIFFERENT | It stores 1 row in public.notes with other values in the column note.
          INSERT INTO logged VALUES (1)                       | DIFFERENT | It changes 1 row of public.audit, and the baseline 0.
          INSERT INTO uq (email) VALUES ('a@example.com')     | DIFFERENT | It fails with SQLSTATE 42703, and on the baseline with 23505.
          INSERT INTO stamped VALUES (1)                      | DIFFERENT | It stores 1 row in public.stamped with NULLs or values unlike any of the baseline's in the column at.
          INSERT INTO expiring VALUES (1)                     | DIFFERENT | It stores 1 row in public.expiring with NULLs or values unlike any of the baseline's in the column until.
          INSERT INTO numbered VALUES (1)                     | DIFFERENT | It stores 1 row in public.numbered with NULLs or values unlike any of the baseline's in the column id.
          INSERT INTO keyed VALUES (1)                        | DIFFERENT | It has the same value each time in the column id, which keeps changing on the baseline.
          INSERT INTO emptying VALUES (1)                     | DIFFERENT | Only on the variant does it truncate, drop or alter public.swapped.
          SELECT json_build_array(balance, now()) j FROM users| DIFFERENT | It returns 100 rows with NULLs or values unlike any of the baseline's in the column j.
          SELECT at::text FROM epochs UNION SELECT now()::text| DIFFERENT | It returns 2 rows with NULLs or values unlike any of the baseline's in the column at.
          INSERT INTO told VALUES (1)                         | DIFFERENT | It sends 0 notifications, and the baseline 1.
          TABLE epochs                                        | DIFFERENT | It returns 1 row with other values in the column at.
          INSERT INTO w VALUES (1)                            | BROKEN    | It fails with SQLSTATE P0001.
          INSERT INTO child VALUES (2)                        | BROKEN    | It fails with SQLSTATE 23503.
          SELECT pay(1)                                       | BROKEN    | It fails with SQLSTATE 23514.
          """)
  void harmOfAMigrationIsFound(String sql, Checked expected, String difference)
      throws InterruptedException {
    assertThat(check(on18, migrated, sql, false))
        .isEqualTo(new AnswerFinding(List.of(expected), difference, List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM wider                                          | SAME
          INSERT INTO wider DEFAULT VALUES RETURNING id                | SAME
          INSERT INTO skipping VALUES (1) RETURNING *                  | SAME
          SELECT id, (kind, now(), gen_random_uuid())::text FROM moved | SAME
          SELECT id, json_build_array(now(), random()) FROM moved      | SAME
          SELECT pg_notify('news', now()::text)                        | SAME
          TRUNCATE audit; SELECT 1                                     | SAME
          INSERT INTO parted VALUES (1)                                | SAME
          SELECT id, now(), pg_backend_pid() FROM moved                | SAME
          SELECT * FROM moved                                          | SAME
          SELECT id, kind FROM moved ORDER BY kind                     | SAME
          SELECT id, rank() OVER (ORDER BY kind) FROM moved            | SAME
          SELECT kind, sum(share) FROM moved GROUP BY 1                | SAME
          BEGIN; UPDATE moved SET kind = 0 WHERE id = 1; COMMIT        | SAME
          SELECT id FROM moved LIMIT 10                                | DEPENDS_ON_PLAN
          SELECT id FROM moved ORDER BY kind LIMIT 10 FOR UPDATE;      | DEPENDS_ON_PLAN
          SELECT now(), random()                                       | NO_STEADY_COLUMN
          SELECT pg_backend_pid()                                      | NO_STEADY_COLUMN
          UPDATE orders SET status = 'paid' WHERE id = 101             | CHANGED_NO_ROW
          UPDATE orders SET status = 'paid' WHERE id = 101 RETURNING * | CHANGED_NO_ROW
          WITH d AS (DELETE FROM orders WHERE id = 101) SELECT 1       | CHANGED_NO_ROW
          SELECT pay(101)                                              | CHANGED_NO_ROW
          SELECT nothing FROM users                                    | FAILS_ON_BASELINE
          SELECT extra FROM wider                                      | FAILS_ON_BASELINE
          VACUUM users                                                 | NEEDS_OWN_TRANSACTION
          ROLLBACK; DELETE FROM users                                  | NEEDS_OWN_TRANSACTION
          """)
  void whatIsHarmlessOrUnknownIsNoDifference(String sql, Checked expected)
      throws InterruptedException {
    assertThat(check(on18, migrated, sql, true))
        .isEqualTo(new AnswerFinding(List.of(expected), null, List.of()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT pg_catalog.version()                                           | SERVER
          SHOW server_version                                                   | SERVER
          SELECT oid, typname FROM pg_type                                      | SERVER
          SELECT * FROM pg_stat_wal                                             | SERVER
          SELECT oid, relname FROM pg_class WHERE relname = 'held'              | SAME
          SELECT wal_write FROM pg_stat_wal                                     | BROKEN
          SELECT version(), count(*) FROM users                                 | DIFFERENT
          SELECT conname FROM pg_constraint WHERE conrelid = 'parent'::regclass | DIFFERENT
          SELECT extract(quarter FROM interval '-4 months')                     | DIFFERENT
          UPDATE orders SET status = extract(quarter FROM interval '-4 months') | DIFFERENT
          DELETE FROM parent                                                    | DIFFERENT
          """)
  void upgradeIsToldFromWhatOnlyDescribesTheServer(String sql, Checked expected)
      throws InterruptedException {
    assertThat(check(on17, on18, sql, false).checked()).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'a', 'bc'                   | 'ab', 'c'
          NULL::text, 1               | 'NULL', 1
          NULL::text, 1               | '', 1
          unnest('{1,1,2}'::int[]), 1 | unnest('{1,2,2}'::int[]), 1
          unnest('{2,3}'::float8[]), 1| unnest('{1,6}'::float8[]), 1
          1::float8, 1                | 1.000001::float8, 1
          repeat('x', 9000000), 1     | concat(repeat('x', 8999999), 'y'), 1
          """)
  void valuesThatAreAlmostEqualDiffer(String before, String after) throws Exception {
    String view = "DROP VIEW IF EXISTS v; CREATE VIEW v (a, b) AS SELECT ";
    on18.endpoint.execute(view + before);
    migrated.endpoint.execute(view + after);
    try {
      assertThat(check(on18, migrated, "TABLE v", false).checked())
          .containsExactly(Checked.DIFFERENT);
    } finally {
      on18.endpoint.execute("DROP VIEW v");
    }
  }

  /** The column is true in every eighth execution, so that each control in turn sees it change. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 6, 7})
  void columnThatSeldomChangesIsNotBlamedOnTheQueryPlan(int steadyExecutions) throws Exception {
    String sequence = "DROP SEQUENCE IF EXISTS turn; CREATE SEQUENCE turn START ";
    on18.endpoint.execute(sequence + (8 - steadyExecutions));
    migrated.endpoint.execute(sequence + 8);

    assertThat(check(on18, migrated, "SELECT id, nextval('turn') % 8 = 0 FROM wider", false))
        .isEqualTo(new AnswerFinding(List.of(Checked.SAME), null, List.of()));
  }

  @Test
  void valuesThatAreStoredAnywhereInALargeTableAreCompared() throws Exception {
    String table =
        """
        CREATE UNLOGGED TABLE large WITH (fillfactor = 10) AS
        SELECT g AS id, repeat('x', 500) AS note FROM generate_series(1, 5000) g
        """;
    on18.endpoint.execute(table);
    migrated.endpoint.execute(
        table,
        "CREATE TRIGGER shout BEFORE INSERT OR UPDATE ON large FOR EACH ROW EXECUTE FUNCTION shout()");
    try {
      for (String write :
          List.of(
              "INSERT INTO large VALUES (0, '%s')", "UPDATE large SET note = '%s' WHERE id = 1")) {
        assertThat(check(on18, migrated, write.formatted("quiet"), false).difference())
            .isEqualTo("It stores 1 row in public.large with other values in the column note.");
        assertThat(check(on18, migrated, write.formatted("LOUD"), false).checked())
            .containsExactly(Checked.SAME);
      }
    } finally {
      on18.endpoint.execute("DROP TABLE large");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "blind, REVOKE SELECT ON blind FROM blind",
    "hidden, ALTER TABLE hidden ENABLE ROW LEVEL SECURITY"
  })
  void writeWhoseRowsCannotBeReadIsNotTheSame(String name, String hiding) throws Exception {
    String table =
        """
        CREATE TABLE %1$s (note text); GRANT ALL ON %1$s TO %1$s;
        CREATE POLICY writing ON %1$s FOR INSERT WITH CHECK (true)
        """
            .formatted(name);
    on18.endpoint.execute("CREATE ROLE " + name + " LOGIN PASSWORD 'secret'", table);
    migrated.endpoint.execute(table, hiding);
    Database seeing = on18.as(name);
    Database unseeing = migrated.as(name);
    String write = "INSERT INTO " + name + " VALUES ('a')";

    assertThat(check(seeing, seeing, write, false).checked()).containsExactly(Checked.SAME);
    assertThat(
            List.of(
                check(seeing, unseeing, write, false),
                check(unseeing, seeing, write, false),
                check(unseeing, unseeing, write, false)))
        .containsOnly(new AnswerFinding(List.of(Checked.STORED_ROWS_UNREAD), null, List.of()));
  }

  @Test
  void rowsAreKeptOnlyIfTheyAreAskedFor() throws InterruptedException {
    assertThat(
            check(on18, migrated, "SELECT *, now() FROM users WHERE id = 7", true).differingRows())
        .containsExactly("- 7 | 70", "+ 7 | 7000");
  }

  @Test
  void sideThatCannotBeVisitedHasNothingInCommonWithTheBaseline() throws InterruptedException {
    Side down =
        new Side() {
          @Override
          public boolean changesSchema() {
            return false;
          }

          @Override
          public void visit(Visit visit) {}

          @Override
          public void visitEmpty(Visit visit) {}
        };

    assertThat(check(on18, down, "SELECT 1", false).checked()).containsExactly(Checked.NOT_CHECKED);
    assertThat(check(down, on18, "SELECT 1", false).checked()).containsExactly(Checked.NOT_CHECKED);
  }

  private static AnswerFinding check(Side baseline, Side variant, String sql, boolean keepsRows)
      throws InterruptedException {
    Query query = new Query("q", sql, List.of(List.of()), 1);
    AnswerCheck check = new AnswerCheck(List.of(query), Duration.ofSeconds(30), keepsRows);
    check.run(baseline, List.of(variant));
    return check.on(variant, query);
  }

  private Endpoint start(String major) throws IOException {
    Server server =
        TestPostgres.newCluster(Folders.create(folder.resolve(major)), major, "secret")
            .start(Map.of("fsync", "off", "autovacuum", "off"));
    servers.add(server);
    return new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, "secret");
  }

  private static Database create(Endpoint server, String name, String migration)
      throws SQLException {
    server.execute("CREATE DATABASE " + name);
    server.in(name).execute(SCHEMA, migration);
    return new Database(server.in(name), server, !migration.isEmpty());
  }

  private record Database(Endpoint endpoint, Endpoint empty, boolean changesSchema)
      implements Side {
    Database as(String user) {
      return new Database(new Endpoint(endpoint.url(), user, "secret"), empty, changesSchema);
    }

    @Override
    public void visit(Visit visit) {
      visit(visit, endpoint);
    }

    @Override
    public void visitEmpty(Visit visit) {
      visit(visit, empty);
    }

    private static void visit(Visit visit, Endpoint database) {
      try {
        visit.at(database);
      } catch (SQLException e) {
        throw new AssertionError(e);
      }
    }
  }
}
