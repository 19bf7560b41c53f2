package io.pgtrial.traffic.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class RealServerTest {
  private static final String PASSWORD = "secret";
  private static final String VALUE = "it's \"a\",\r\n\tLOG:  $2 = 'é'";
  private static final String PARALLEL = "SELECT count(1 / (n - 50000)) FROM big";
  private static final String INSERT = "INSERT INTO t VALUES ($1, $2)";
  private static final String LAST = "SELECT pg_terminate_backend(pg_backend_pid())";

  private static final List<String> EXPECTED =
      List.of(
          "SELECT 1,\n\t'a\r\n\nb'",
          "SELEC fails 42601",
          "SELECT 1 / 0 fails 22012",
          PARALLEL + " fails 22012",
          "end",
          INSERT + " [1, " + VALUE + "]",
          INSERT + " [2, so...]",
          INSERT + " [1, again] fails 23505",
          INSERT + " [3, " + VALUE + "] fails 23505",
          "SELECT $1::int [x] fails 22P02",
          "SELECT missing fails 42703",
          "statements whose values the log lacks or has cut short fails",
          "BEGIN",
          "SELECT n FROM big WHERE n < $1 [6]",
          "COMMIT []",
          LAST + " [] fails 57P01",
          "end");

  @ParameterizedTest
  @CsvSource({"17,'%m [%p] %q%u@%d %e ',default", "18,'%m [%p] ',verbose"})
  void everyFormAndSettingGivesTheSameEvents(String version, String prefix, String verbosity)
      throws Exception {
    Path folder = TestPostgres.scratchFolder();
    try {
      Cluster cluster = TestPostgres.newCluster(folder, version, PASSWORD);
      Map<String, String> settings = new HashMap<>();
      settings.put("logging_collector", "on");
      settings.put("log_destination", "stderr,csvlog,jsonlog");
      settings.put("log_filename", "a.log");
      settings.put("log_line_prefix", prefix);
      settings.put("log_error_verbosity", verbosity);
      settings.put("log_timezone", "Europe/Berlin");
      settings.put("log_connections", "on");
      settings.put("log_disconnections", "on");
      settings.put("log_parameter_max_length_on_error", "-1");
      settings.put("parallel_setup_cost", "0");
      settings.put("parallel_leader_participation", "off");
      settings.put("min_parallel_table_scan_size", "0");
      Path logs = cluster.dataDirectory().resolve("log");
      List<String> expected = new ArrayList<>();
      long start = System.currentTimeMillis() * 1000;
      try (Server server = cluster.start(settings)) {
        for (String logging :
            List.of(
                "-c log_min_duration_statement=0",
                "-c log_statement=all",
                "-c log_statement=all -c log_duration=on",
                "-c log_statement=all -c log_min_duration_statement=0")) {
          send(server, logging, logs);
          expected.addAll(EXPECTED);
        }
      }
      List<List<LogEvent>> forms = new ArrayList<>();
      for (String form : List.of("a.log", "a.csv", "a.json")) {
        await().until(() -> Files.readString(logs.resolve(form)).contains("is shut down"));
        TestLog log = TestLog.of(Files.readAllBytes(logs.resolve(form)));

        assertThat(log.told()).as(form).containsExactlyElementsOf(expected);
        assertThat(log.isWhole()).isTrue();
        assertThat(log.reader().notUnderstood()).isEmpty();
        assertThat(log.reader().doubt()).isEmpty();
        assertThat(log.events())
            .extracting(LogEvent::origin)
            .allSatisfy(
                origin -> {
                  assertThat(origin.user() + "@" + origin.database())
                      .isEqualTo(Cluster.SUPERUSER + "@postgres");
                  assertThat(origin.micros()).isBetween(start, System.currentTimeMillis() * 1000);
                });
        forms.add(log.events());
      }
      assertThat(forms)
          .allSatisfy(
              events ->
                  assertThat(events)
                      .usingRecursiveFieldByFieldElementComparatorIgnoringFields("origin")
                      .isEqualTo(forms.getFirst()));
    } finally {
      Folders.delete(folder);
    }
  }

  private static void send(Server server, String logging, Path logs) throws Exception {
    try (Connection quiet = connect(server, "simple", "", logs);
        Statement statement = quiet.createStatement()) {
      statement.execute(
          "DROP TABLE IF EXISTS t, big; CREATE TABLE big AS SELECT generate_series(1, 100000) AS n;"
              + "CREATE TABLE t (id int PRIMARY KEY, name text UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    }
    try (Connection simple = connect(server, "simple", logging, logs);
        Statement statement = simple.createStatement()) {
      statement.execute("SELECT 1,\n\t'a\r\n\nb'");
      for (String sql : List.of("SELEC", "SELECT 1 / 0", PARALLEL)) {
        assertThatThrownBy(() -> statement.execute(sql)).isInstanceOf(SQLException.class);
      }
    }
    try (Connection extended = connect(server, "extended", logging, logs)) {
      String insert = "INSERT INTO t VALUES (?, ?)";
      execute(extended, insert, "1", VALUE);
      execute(extended, insert, "2", "so...");
      fail(extended, insert, "1", "again");
      fail(extended, insert, "3", VALUE);
      fail(extended, "SELECT ?::int", "x");
      fail(extended, "SELECT missing");
      fail(extended, "SELECT missing, ?", "1");
      extended.setAutoCommit(false);
      execute(extended, "SELECT n FROM big WHERE n < ?", "6");
      extended.setAutoCommit(true);
      fail(extended, LAST);
    }
  }

  /** Waits until the earlier connections have logged their ends, so that the order is certain. */
  private static Connection connect(Server server, String protocol, String options, Path logs)
      throws SQLException {
    await().until(() -> count(logs, "connection authorized: ") == count(logs, "disconnection: "));
    Properties properties = new Properties();
    properties.setProperty("user", Cluster.SUPERUSER);
    properties.setProperty("password", PASSWORD);
    properties.setProperty("preferQueryMode", protocol);
    properties.setProperty("assumeMinServerVersion", "13");
    properties.setProperty("options", options);
    return DriverManager.getConnection(server.jdbcUrl("postgres"), properties);
  }

  private static long count(Path logs, String text) throws IOException {
    return Files.readAllLines(logs.resolve("a.log")).stream()
        .filter(line -> line.contains(text))
        .count();
  }

  private static void fail(Connection connection, String sql, String... values) {
    assertThatThrownBy(() -> execute(connection, sql, values)).isInstanceOf(SQLException.class);
  }

  private static void execute(Connection connection, String sql, String... values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setFetchSize(2);
      for (int index = 0; index < values.length; index++) {
        statement.setObject(index + 1, values[index], Types.OTHER);
      }
      if (statement.execute()) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          assertThat(rows.getString(1)).isNotNull();
        }
      }
    }
  }
}
