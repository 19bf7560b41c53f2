package io.pgtrial.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterTest {
  private static final String PASSWORD = "secret";

  private final Path folder = TestPostgres.scratchFolder();

  @AfterEach
  void deleteFolder() throws IOException {
    Folders.delete(folder);
  }

  @ParameterizedTest
  @CsvSource({"17, true, on", "17, false, off", "18, true, on", "18, false, off"})
  void checksumsAreAsAskedWhateverTheVersionsDefault(
      String version, boolean checksums, String shown) throws Exception {
    Cluster cluster =
        new Cluster(
            TestPostgres.installation(version), Account.forHome(folder), folder.resolve("data"));
    cluster.create(PASSWORD, checksums);

    try (Server server = cluster.start(Map.of())) {
      assertThat(show(server, "server_version")).startsWith(version + ".");
      assertThat(show(server, "data_checksums")).isEqualTo(shown);
    }
  }

  @Test
  void valueWithQuotesAndNewlinesStaysOneValue() throws Exception {
    String value = "a'b\\c\nwork_mem = '1GB' # é";
    try (Server server =
        TestPostgres.newCluster(folder, "18", PASSWORD).start(Map.of("test.text", value))) {
      assertThat(show(server, "test.text")).isEqualTo(value);
      assertThat(show(server, "work_mem")).isEqualTo("4MB");
    }
  }

  @Test
  void rejectedSettingGivesTheServersWordsAndLeavesTheClusterUsable() throws Exception {
    Cluster cluster = TestPostgres.newCluster(folder, "17", PASSWORD);

    assertThatThrownBy(() -> cluster.start(Map.of("io_method", "sync")))
        .isInstanceOf(StartFailure.class)
        .hasMessage("unrecognized configuration parameter \"io_method\"");
    assertThatThrownBy(() -> cluster.start(Map.of("include", "other.conf")))
        .hasMessageContaining("not the name of a setting");
    try (Server server = cluster.start(Map.of("work_mem", "9MB"))) {
      assertThat(show(server, "work_mem")).isEqualTo("9MB");
    }
  }

  @Test
  void passwordIsInNoFileEvenWhileInitdbRuns() throws Exception {
    FutureTask<Cluster> create =
        new FutureTask<>(() -> TestPostgres.newCluster(folder, "18", PASSWORD));
    Thread.ofPlatform().start(create);
    await()
        .atMost(Duration.ofMinutes(4))
        .pollInterval(Duration.ofMillis(10))
        .until(() -> Files.exists(folder.resolve("data/PG_VERSION")));
    String[] whileRunning = folder.toFile().list();
    create.get();

    assertThat(whileRunning).containsExactly("data");
  }

  @Test
  void serverWantsAPasswordAndListensOnLoopbackOnly() throws Exception {
    try (Server server =
        TestPostgres.newCluster(folder, "18", PASSWORD).start(Map.of("listen_addresses", "*"))) {
      assertThat(show(server, "listen_addresses")).isEqualTo("127.0.0.1");
      assertThatThrownBy(
              () ->
                  DriverManager.getConnection(
                      server.jdbcUrl("postgres"), Cluster.SUPERUSER, "guess"))
          .hasMessageContaining("password authentication failed");
    }
  }

  @Test
  void serverOutlivesTheThreadThatStartedItAndStopsDespiteAClient() throws Exception {
    Cluster cluster = TestPostgres.newCluster(folder, "18", PASSWORD);
    FutureTask<Server> start = new FutureTask<>(() -> cluster.start(Map.of()));
    Thread.ofPlatform().start(start).join();

    try (Connection client = connect(start.get())) {
      assertThat(client.isValid(10)).isTrue();
      start.get().close();
      assertThat(client.isValid(10)).isFalse();
    }
    assertThat(cluster.dataDirectory().resolve("postmaster.pid")).doesNotExist();
  }

  private static Connection connect(Server server) throws SQLException {
    return DriverManager.getConnection(server.jdbcUrl("postgres"), Cluster.SUPERUSER, PASSWORD);
  }

  static String show(Server server, String setting) throws SQLException {
    try (Connection connection = connect(server);
        ResultSet row = connection.createStatement().executeQuery("SHOW " + setting)) {
      row.next();
      return row.getString(1);
    }
  }
}
