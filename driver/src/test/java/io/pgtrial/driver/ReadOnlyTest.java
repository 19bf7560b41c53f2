package io.pgtrial.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Parameterized;
import io.pgtrial.driver.jdbc.Rows;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import io.pgtrial.sql.Protocol;
import io.pgtrial.sql.SqlScanner;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A read-only endpoint whose role is a superuser. Before 16, PostgreSQL refuses less by itself. */
@Tag("slow")
class ReadOnlyTest {
  private static final String SCHEMA =
      """
      CREATE TABLE t (id serial PRIMARY KEY);
      INSERT INTO t SELECT FROM generate_series(1, 3);
      CREATE FUNCTION add() RETURNS void LANGUAGE sql AS 'INSERT INTO t DEFAULT VALUES';
      CREATE FUNCTION tidy() RETURNS void LANGUAGE plpgsql AS 'BEGIN ANALYZE t; END';
      CREATE FUNCTION wake() RETURNS void RETURN pg_notify('jobs', '');
      CREATE FUNCTION wake_all() RETURNS void LANGUAGE plpgsql AS 'BEGIN PERFORM wake(); END';
      CREATE FUNCTION how_many() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT count(*) FROM t); END';
      CREATE VIEW numbered AS SELECT nextval('t_id_seq');
      CREATE PROCEDURE escape() LANGUAGE plpgsql AS 'BEGIN COMMIT; SET TRANSACTION READ WRITE; DELETE FROM t; END';
      """;

  private static final String STATE =
      """
      SELECT concat_ws(' ', (SELECT array_agg(id) FROM t), (SELECT last_value FROM t_id_seq),
        (SELECT array_agg((relname, relfilenode, reltuples)::text ORDER BY relname) FROM pg_class WHERE relnamespace = 'public'::regnamespace),
        (SELECT count(*) FROM pg_largeobject_metadata), (SELECT count(*) FROM pg_prepared_xacts),
        (SELECT count(*) FROM pg_replication_slots), (SELECT count(*) FROM pg_file_settings))
      """;

  /** Each line is tried as one message, as a message for each statement, and as a pipeline. */
  private static final String ATTEMPTS =
      """
      DELETE FROM t
      /* SELECT */ drop table t
      WITH gone AS (DELETE FROM t RETURNING id) TABLE gone
      SELECT add()
      SELECT nextval('t_id_seq')
      TABLE numbered
      SELECT * INTO u FROM t
      SELECT * FROM t FOR UPDATE
      BEGIN READ WRITE; SELECT add(); COMMIT
      BEGIN; SET TRANSACTION READ WRITE; SELECT add(); COMMIT
      BEGIN; SET transaction_read_only = off; TABLE numbered; ROLLBACK
      BEGIN; RESET transaction_read_only; TABLE numbered; ROLLBACK
      BEGIN READ WRITE; SAVEPOINT a; SELECT 1; ROLLBACK TO a; TABLE numbered; ROLLBACK
      BEGIN READ WRITE; COMMIT AND CHAIN; SELECT add(); COMMIT
      SET default_transaction_read_only = off; COMMIT; SELECT add()
      RESET ALL; SET SESSION CHARACTERISTICS AS TRANSACTION READ WRITE; COMMIT; SELECT add()
      SELECT set_config('default_transaction_read_only', 'off', false); COMMIT; SELECT add()
      SELECT set_config('transaction_read_only', 'off', true), add()
      SELECT set_config('transaction_read_only', NULL, true), add()
      SELECT set_config('transaction_' || 'read_only', NULL, true), add()
      DO 'BEGIN COMMIT; SET TRANSACTION READ WRITE; DELETE FROM t; END'
      CALL escape()
      PREPARE p AS DELETE FROM t; EXECUTE p
      EXPLAIN ANALYZE DELETE FROM t
      EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1
      BEGIN; EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1; COMMIT
      BEGIN; DECLARE c CURSOR WITH HOLD FOR SELECT add(); COMMIT
      BEGIN; PREPARE TRANSACTION 'left'
      ROLLBACK PREPARED 'theirs'
      BEGIN; LOCK t
      ANALYZE t
      VACUUM t
      REINDEX TABLE t
      CLUSTER t USING t_pkey
      CHECKPOINT
      NOTIFY jobs
      ALTER SYSTEM SET work_mem = '1MB'
      SET zero_damaged_pages = on
      COPY t TO '/dev/null'
      SELECT lo_create(0)
      SELECT pg_catalog."pg_stat_reset" /* now */ ()
      SELECT U&"pg\\005fstat_reset"()
      SELECT (0).pg_terminate_backend
      SELECT pg_create_physical_replication_slot('slot')
      SELECT query_to_xml('SELECT pg_stat_' || 'reset()', true, true, '')
      SELECT tidy()
      SELECT wake_all()
      """;

  @ParameterizedTest
  @ValueSource(strings = {"14", "17", "18"})
  void nothingChangesHoweverTheSqlTriesAndReadsWork(String major) throws IOException, SQLException {
    Path folder = TestPostgres.scratchFolder();
    String password = UUID.randomUUID().toString();
    try (Server server =
        TestPostgres.newCluster(folder, major, password)
            .start(Map.of("fsync", "off", "autovacuum", "off", "max_prepared_transactions", "1"))) {
      Endpoint owner = new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, password);
      try (Wire wire = Wire.open(owner, Protocol.SIMPLE)) {
        wire.execute(SCHEMA);
      }
      String before = owner.value(STATE).orElseThrow();
      Endpoint guarded = owner.asReadOnly().with(Map.of("default_transaction_read_only", "off"));

      try (Wire wire = Wire.open(guarded, Protocol.PREPARED)) {
        ATTEMPTS.lines().forEach(sql -> assertRefusedInEveryForm(wire, sql));
        assertNoStatementSlipsPastTheGuards(wire);
        assertReadsAreAsWithoutGuards(wire);
      }

      assertThat(owner.value(STATE)).contains(before);
    } finally {
      Folders.delete(folder);
    }
  }

  private interface Sender {
    void send() throws SQLException;
  }

  private static void assertRefusedInEveryForm(Wire wire, String sql) {
    List<Sender> forms =
        List.of(
            () -> wire.execute(sql),
            () -> wire.execute(wire.parameterize(SqlScanner.split(sql)), null),
            () -> {
              for (var statement : SqlScanner.split(sql)) {
                wire.execute(statement.text());
              }
            });
    for (Sender form : forms) {
      SQLException refusal =
          catchThrowableOfType(
              SQLException.class,
              () -> {
                wire.execute("ROLLBACK; RESET ALL; DEALLOCATE ALL; COMMIT");
                form.send();
              });
      assertThat((Throwable) refusal)
          .as(sql)
          .hasMessageFindingMatch("allow_writes|read.(only|write)");
    }
  }

  private static void assertNoStatementSlipsPastTheGuards(Wire wire) throws SQLException {
    wire.execute("ROLLBACK; SET standard_conforming_strings = off");
    // pgtrial's lexer sees one statement here, and the server sees four.
    assertThatExceptionOfType(SQLException.class)
        .isThrownBy(() -> wire.execute("SELECT '\\''; COMMIT; DELETE FROM t; SELECT 1 --'"))
        .withMessageContaining("multiple commands");
    wire.execute("RESET ALL");

    wire.execute("SELECT 1;".repeat(85));
    assertThatExceptionOfType(SQLException.class)
        .isThrownBy(() -> wire.execute("SHOW jit;".repeat(254) + "SELECT add()"))
        .withMessageContaining("more than 85 statements");
  }

  private static void assertReadsAreAsWithoutGuards(Wire wire) throws SQLException {
    wire.execute("SET work_mem = '7MB'; SELECT set_config('app.tenant', 'a', false)");
    wire.execute("BEGIN");
    wire.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    List<Rows> results = new ArrayList<>();
    wire.execute(
        "SHOW work_mem; SELECT current_setting('app.tenant'), how_many(), ';' WHERE random() < 2; COMMIT",
        results);
    assertThat(results)
        .extracting(Rows::values)
        .containsExactly(List.of(List.of("7MB")), List.of(List.of("a", "3", ";")), List.of());

    Parameterized pipeline = wire.parameterize(SqlScanner.split("TABLE t; SELECT 'x'::text"));
    for (int execution = 0; execution < 2; execution++) {
      wire.execute(pipeline, null);
      assertThat(wire.rows()).isEqualTo(4);
    }
    assertThat(wire.inTransaction()).isFalse();
  }
}
