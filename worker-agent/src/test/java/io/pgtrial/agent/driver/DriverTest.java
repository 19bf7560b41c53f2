package io.pgtrial.agent.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgtrial.api.Json;
import io.pgtrial.api.Metric;
import io.pgtrial.driver.Measurement;
import io.pgtrial.driver.Slice;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Plan;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class DriverTest {
  private final Path folder = TestPostgres.scratchFolder();
  private final Server server;
  private final Endpoint endpoint;

  DriverTest() throws IOException, SQLException {
    String password = UUID.randomUUID().toString();
    server =
        TestPostgres.newCluster(folder, "18", password).start(Map.of("max_connections", "1100"));
    endpoint = new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, password);
    endpoint.execute("SET scram_iterations = 1", "ALTER ROLE postgres PASSWORD '" + password + "'");
  }

  @AfterAll
  void stopServer() throws IOException {
    server.close();
    Folders.delete(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple", "prepared"})
  void resultLargerThanTheDriversHeapIsCounted(String protocol) throws Exception {
    try (Driver driver = Driver.start(1, 1)) {
      DriverSession session =
          driver.begin(
              job(
                  "type: sql, query: \"SELECT generate_series(1, 3000000), repeat('x', 100)\", protocol: "
                      + protocol),
              0);
      session.connect(endpoint);

      assertThat(measure(session).rows()).isEqualTo(3_000_000);
    }
  }

  @Test
  void driverThatRunsOutOfMemorySaysSo() throws Exception {
    try (Driver driver = Driver.start(1, 1)) {
      DriverSession session =
          driver.begin(
              script(
                  "SELECT repeat('x', 1000000) AS x FROM generate_series(1, 400) \\aset",
                  "transactions: 1"),
              0);
      session.connect(endpoint);

      assertThatThrownBy(() -> measure(session))
          .hasMessageStartingWith("the driver ran out of its 256 MB of memory");
    }
  }

  /** In every build, EngineTest runs clients on virtual threads. */
  @Tag("soak")
  @Test
  void thousandClientsFitTheDriversHeap() throws Exception {
    try (Driver driver = Driver.start(1000, 1)) {
      DriverSession session =
          driver.begin(
              script("SELECT :client_id", "clients: 1000, transactions: 5, protocol: prepared"), 0);
      session.connect(endpoint);

      assertThat(measure(session).metrics().count(Metric.TRANSACTIONS)).isEqualTo(5000);
    }
  }

  private static Job job(String keys) {
    return Plan.parse("name: t\nvariants: [{postgres: 18}]\nworkloads: [{" + keys + "}]")
        .scenarios()
        .getFirst()
        .job();
  }

  private static Job script(String text, String keys) {
    return job("type: script, scripts: [{text: " + Json.write(text) + "}], " + keys);
  }

  private static Measurement measure(DriverSession session) throws InterruptedException {
    session.measure(Slice.whole(1), _ -> {});
    return session.result();
  }
}
