package io.pgtrial.agent.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.pgtrial.api.internal.Texts;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import io.pgtrial.privacy.ErrorMask;
import io.pgtrial.privacy.MaskedStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Masks a real server's errors, as pgjdbc and psql word them. */
class ErrorMaskTest {
  /** Each value holds the marker, some of them after text that imitates the end of a value. */
  private static final List<String> VALUES =
      List.of(
          "zq4711",
          "a\" column \"zq4711",
          "a\") zq4711\nzq4711\n  Hint: zq4711",
          "zq4711 ".repeat(100));

  private static Cluster cluster;
  private static Server server;
  private static Connection connection;

  @BeforeAll
  static void startServer() throws IOException, SQLException {
    cluster = TestPostgres.newCluster(TestPostgres.scratchFolder(), "18", "password");
    server = cluster.start(Map.of("fsync", "off"));
    connection = DriverManager.getConnection(server.jdbcUrl("postgres"), "postgres", "password");
    connection
        .createStatement()
        .execute(
            """
            CREATE TABLE users (email text UNIQUE, age int CHECK (age > 0), code varchar(3));
            CREATE TABLE logins (email text REFERENCES users (email));
            CREATE TABLE parts (key text) PARTITION BY LIST (key);
            CREATE TYPE mood AS ENUM ('ok');
            CREATE VIEW ages AS SELECT age FROM users;
            CREATE FUNCTION refuse(who text) RETURNS int LANGUAGE plpgsql AS
              $$BEGIN RAISE 'user % is locked', who USING DETAIL = who, HINT = who; END$$;
            CREATE FUNCTION run(who text) RETURNS void LANGUAGE plpgsql AS
              $$BEGIN EXECUTE format('SELECT nothing, %L', who); END$$
            """);
  }

  @AfterAll
  static void stopServer() throws IOException, SQLException {
    connection.close();
    server.close();
    Folders.delete(cluster.dataDirectory().getParent());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT VALUE::int                           | invalid input syntax for type integer: "?"
          SELECT VALUE::mood                          | invalid input value for enum mood: "?"
          SELECT VALUE::jsonb                         | invalid input syntax for type json
          SELECT VALUE::int[]                         | malformed array literal: "?"
          SELECT now() AT TIME ZONE VALUE             | time zone "?"
          SELECT '47114711'::smallint                 | value "?" is out of range for type smallint
          SELECT make_date(4711, 13, 1)               | date field value out of range: ?
          SELECT chr(47114711)                        | requested character too large
          SELECT 1 1 VALUE                            | syntax error at or near "?"
          SELECT VALUE VALUE                          | syntax error at or near "?"
          INSERT INTO users VALUES (VALUE, -4711)     | violates check constraint "users_age_check"
          INSERT INTO users VALUES (VALUE), (VALUE)   | Key (email)=(?)
          INSERT INTO logins VALUES (VALUE)           | on table "logins" violates foreign key constraint
          INSERT INTO parts VALUES (VALUE)            | no partition of relation "parts" found for row
          INSERT INTO users (code) VALUES (VALUE)     | character varying(3)
          SELECT refuse(VALUE)                        | PL/pgSQL function refuse(text) line 1 at RAISE
          SELECT run(VALUE)                           | column "nothing" does not exist
          SELECT 1 = VALUE::text                      | operator does not exist: integer = text
          ALTER TABLE users DROP age                  | view ages depends on column age of table users
          """)
  void valuesGoAndNamesStay(String template, String kept) throws IOException, InterruptedException {
    for (String value : VALUES) {
      String sql = template.replace("VALUES", "values").replace("VALUE", "'" + value + "'");
      SQLException failure =
          catchThrowableOfType(SQLException.class, () -> connection.createStatement().execute(sql));
      String ofQuery =
          failure.getSQLState() + ": " + failure.getMessage().replaceFirst("ERROR: ", "");

      for (String error : List.of(failure.getMessage(), inPsql(sql))) {
        String masked = ErrorMask.message("line 7: " + error);
        assertThat(masked).startsWith("line 7: ERROR:").contains(kept).doesNotContain("4711");
        assertThat(ErrorMask.message(masked)).isEqualTo(masked);
      }
      assertThat(ErrorMask.ofQuery(Texts.cut(ofQuery, 500)))
          .startsWith(failure.getSQLState())
          .doesNotContain("4711");
    }
  }

  @Test
  void ownWordsAroundAnErrorStay() {
    String text =
        """
        the setup failed at V2.sql:14: ERROR: permission denied to create extension "file_fdw"
          Hint: Must be superuser to create this extension.
          Allow it in the agent's config.
          Statement: CREATE EXTENSION file_fdw VERSION %s""";

    assertThat(ErrorMask.message(text.formatted("'1.0'"))).isEqualTo(text.formatted("'?'"));
    assertThat(ErrorMask.message("ERROR: syntax error at or near \"SELEC\"\n  Position: 1"))
        .contains("SELEC");
  }

  @Test
  void excerptsOfTheServersLogAndOfARestoreAreMasked() {
    assertThat(
            ErrorMask.message(
                "PostgreSQL crashed; client backend (PID 12) was terminated by signal 11; Failed process was running: SELECT f('zq\nThe client saw: An I/O error"))
        .endsWith(
            "signal 11; Failed process was running: SELECT f('?'\nThe client saw: An I/O error");
    assertThat(
            ErrorMask.message("restoring the dump app: CONTEXT:  COPY users, line 2: \"zq\tzq\""))
        .isEqualTo("restoring the dump app: CONTEXT:  COPY users, line 2");
  }

  @Test
  void logHoldsNoValueOfAStackTrace() {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    SQLException cause = new SQLException("ERROR: no\n  Detail: Failing row contains (zq,\nzq).");

    new IllegalStateException(cause)
        .printStackTrace(new MaskedStream(new PrintStream(log, true, UTF_8)));

    assertThat(log.toString(UTF_8))
        .doesNotContain("zq")
        .contains("Caused by", "Failing row contains (?)", "\tat ");
  }

  private static String inPsql(String sql) throws IOException, InterruptedException {
    Process psql =
        new ProcessBuilder(
                cluster.installation().program("psql").toString(),
                "-Xq",
                "postgresql://postgres:password@127.0.0.1:" + server.port(),
                "-c",
                sql)
            .redirectErrorStream(true)
            .start();
    String output = new String(psql.getInputStream().readAllBytes(), UTF_8);
    assertThat(psql.waitFor()).isOne();
    return output.strip();
  }
}
