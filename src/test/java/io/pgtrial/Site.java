package io.pgtrial;

import io.pgtrial.api.Json;
import io.pgtrial.api.client.ServiceClient;
import io.pgtrial.launch.Secrets;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Server;
import io.pgtrial.postgres.TestPostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A warehouse of its own, and machines for a service and for the agent of a {@link Release}. */
final class Site implements AutoCloseable {
  private static final String PASSWORD = "secret";

  final Machine central = new Machine();
  final Machine lab;
  final Path agentState;
  private final Cluster cluster =
      TestPostgres.newCluster(TestPostgres.scratchFolder(), "18", PASSWORD);
  private final Server warehouse = cluster.start(Map.of("fsync", "off"));
  private final String adminToken = Secrets.generate();
  private String url;

  Site(Machine lab) throws IOException {
    this.lab = lab;
    this.agentState = lab.home.resolve("agents").resolve(Release.HOST);
    Files.writeString(
        lab.home.resolve("agent.yaml"),
        "host: " + Release.HOST + "\nlabels: {storage: ssd, instance_class: small}");
    central.environment.putAll(
        Map.of(
            "PGTRIAL_DB_URL",
            warehouseUrl(),
            "PGTRIAL_ADMIN_TOKEN",
            adminToken,
            "PGPASSWORD",
            PASSWORD));
  }

  Machine.Command startService() throws IOException {
    Machine.Command service = central.start("server", "--port", "0");
    url = service.awaitOutput("is up at (\\S+)");
    lab.environment.put("PGTRIAL_SERVER", url);
    return service;
  }

  /** It can enrol only if it is to. */
  Machine.Command startAgent(boolean enrols) throws IOException {
    lab.environment.put("PGTRIAL_TOKEN", enrols ? adminToken : "");
    Machine.Command agent = lab.start("agent");
    agent.awaitOutput("agent on (\\S+) is up");
    return agent;
  }

  ServiceClient admin() {
    return new ServiceClient(URI.create(url), adminToken);
  }

  JsonNode get(String path, String token) throws IOException {
    return central
        .execute(
            "curl",
            "-sS",
            "--fail-with-body",
            "-H",
            "Authorization: Bearer " + token,
            url + "/api/v1" + path)
        .exits(0)
        .json();
  }

  /**
   * Runs one of PostgreSQL's client programs on the warehouse, and returns the lines that it
   * printed.
   */
  List<String> client(String program, String... arguments) throws IOException {
    Stream<String> command =
        Stream.of(
            cluster.installation().program(program).toString(),
            "--dbname=postgresql://postgres@127.0.0.1:" + warehouse.port());
    return central
        .execute(Stream.concat(command, Stream.of(arguments)).toArray(String[]::new))
        .exits(0)
        .out()
        .lines()
        .toList();
  }

  List<String> sql(String sql) throws IOException {
    return client(
        "psql",
        "--no-psqlrc",
        "--quiet",
        "--tuples-only",
        "--no-align",
        "--command=SET timezone = 'UTC'",
        "--command=" + sql);
  }

  /** Each with its position, which {@code SELECT *} relies on, and its type. */
  List<String> reportingColumns() throws IOException {
    return sql(
        """
        SELECT concat_ws(' ', table_name, ordinal_position, column_name, udt_name) FROM information_schema.columns
        WHERE table_schema = 'reporting' ORDER BY table_name, ordinal_position
        """);
  }

  /** As the reader sees them. */
  List<JsonNode> rows(String view) throws IOException {
    return sql("SET ROLE pgtrial_reader; SELECT to_jsonb(v) FROM reporting." + view + " v").stream()
        .map(Json.MAPPER::readTree)
        .toList();
  }

  @Override
  public void close() throws IOException {
    lab.close();
    central.close();
    warehouse.close();
    Folders.delete(cluster.dataDirectory().getParent());
  }

  private String warehouseUrl() {
    return warehouse.jdbcUrl("postgres") + "?user=postgres&password=" + PASSWORD;
  }
}
