package io.pgtrial.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgtrial.plan.Query;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds what capture writes to the answers that a real server gives to the logged statements. */
@Tag("slow")
class CapturedQueriesTest {
  private static final String PASSWORD = "secret";
  private static Path folder;
  private static Server server;

  @BeforeAll
  static void start() throws Exception {
    folder = TestPostgres.scratchFolder();
    server = TestPostgres.newCluster(folder, "17", PASSWORD).start(Map.of("fsync", "off"));
    answer(
        "CREATE ROLE ann; CREATE SCHEMA shop; CREATE TABLE t AS SELECT g AS id, -g AS n FROM generate_series(1, 5) g; SELECT 1");
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
    Folders.delete(folder);
  }

  /** Each statement is logged twice, with 1 and with 2 for its {@code #}. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM t ORDER BY id OFFSET # ROWS FETCH FIRST # ROW ONLY",
        "SELECT id::numeric(10,#), CAST(id AS character varying(#)), 15::numeric(9,-#) FROM t",
        "SELECT '{1}'::int[#], '{a}'::varchar(9)[#], 'abc'::pg_catalog.bpchar(#), bpchar(#) 'abc'",
        "SELECT current_timestamp(#) IS NULL, interval '1.25' second(#), interval '#' day",
        "SELECT * FROM json_to_record('{\"a\":\"x\"}') AS r(a bpchar(#))",
        "SELECT DISTINCT ON (#) id, n FROM t",
        "SELECT id, id FROM t GROUP BY ROLLUP (#)",
        "SELECT id, n FROM t ORDER BY (SELECT 0), #",
        "SELECT 'a#'\n'b', E'c'\n'#', date'2026-01-0#'",
        "SELECT 5 / #, abs(-#), (ARRAY[#, 7])[#], round(1.55, #)",
        "SET TIME ZONE -#; SELECT timestamptz '2026-01-01 00:00+00'::text",
        "SET DateStyle = 'ISO, DMY'; SELECT date '0#/03/2026'::text",
        "SET SESSION AUTHORIZATION ann; SELECT current_user, #",
        "SELECT set_config('search_path', 'Shop, public', true), set_config('role', 'ann', true), set_config('app.user', 'u#', true); SELECT current_schemas(false), current_user, current_setting('app.user'), 'public.t'::regclass::text"
      })
  void queryAnswersAsTheLoggedStatementDid(String template) throws Exception {
    String[] logged = {template.replace("#", "1"), template.replace("#", "2")};

    List<Query> queries = CaptureTest.captureCalls(logged).queries();

    assertThat(queries).hasSize(1);
    Query query = queries.getFirst();
    for (int index = 0; index < query.values().size(); index++) {
      List<@Nullable String> values = query.values().get(index);
      String sql = query.render(number -> Statement.quote(String.valueOf(values.get(number - 1))));
      assertThat(answer(sql)).as(sql).isNotEmpty().isEqualTo(answer(logged[index]));
    }
  }

  /** Returns the cells of the last statement's rows. */
  private static List<String> answer(String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Connection connection =
            DriverManager.getConnection(
                server.jdbcUrl("postgres") + "?preferQueryMode=simple",
                Cluster.SUPERUSER,
                PASSWORD);
        var statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      connection.setAutoCommit(false);
      for (boolean hasRows = statement.execute(sql);
          hasRows || statement.getUpdateCount() >= 0;
          hasRows = statement.getMoreResults()) {
        cells.clear();
        for (ResultSet rows = statement.getResultSet(); hasRows && rows.next(); ) {
          for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            cells.add(String.valueOf(rows.getString(column)));
          }
        }
      }
      connection.commit();
    }
    return cells;
  }
}
