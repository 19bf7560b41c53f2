package io.pgtrial.service;

import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * An empty PostgreSQL 18: in a container where an engine answers, as a native cluster otherwise.
 */
public final class TestWarehouse implements AutoCloseable {
  private static final String PASSWORD = "secret";

  private final String url;
  private final Closeable stop;

  private TestWarehouse(String jdbcUrl, Closeable stop) {
    this.url =
        jdbcUrl
            + (jdbcUrl.contains("?") ? "&" : "?")
            + "user="
            + Cluster.SUPERUSER
            + "&password="
            + PASSWORD;
    this.stop = stop;
  }

  public static TestWarehouse start() throws IOException {
    if (DockerClientFactory.instance().isDockerAvailable()) {
      PostgreSQLContainer container =
          new PostgreSQLContainer("postgres:18")
              .withUsername(Cluster.SUPERUSER)
              .withPassword(PASSWORD);
      container.start();
      return new TestWarehouse(container.getJdbcUrl(), container::stop);
    }
    Path folder = TestPostgres.scratchFolder();
    Server server = TestPostgres.newCluster(folder, "18", PASSWORD).start(Map.of("fsync", "off"));
    return new TestWarehouse(
        server.jdbcUrl("postgres"),
        () -> {
          server.close();
          Folders.delete(folder);
        });
  }

  /** With the superuser's credentials. */
  public String url() {
    return url;
  }

  @Override
  public void close() throws IOException {
    stop.close();
  }
}
