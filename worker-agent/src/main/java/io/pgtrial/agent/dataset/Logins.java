package io.pgtrial.agent.dataset;

import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Server;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The passwords that all of an agent's clusters share. */
record Logins(String adminPassword, String workloadPassword) {
  /** The name of the workload's role, and of its database. */
  static final String WORKLOAD = "trial";

  /** The superuser is not named postgres, so that a dataset can have a stand-in of that name. */
  static final String ADMIN = "pgtrial_admin";

  TestedServer start(Cluster cluster, Map<String, String> settings) throws IOException {
    return start(cluster, settings, Server::close);
  }

  TestedServer start(Cluster cluster, Map<String, String> settings, Consumer<Server> stop)
      throws IOException {
    Server server = cluster.start(settings);
    UnaryOperator<String> url = database -> server.jdbcUrl(database) + "?sslmode=disable";
    return new TestedServer(
        new Endpoint(url.apply("postgres"), ADMIN, adminPassword),
        new Endpoint(url.apply(WORKLOAD), WORKLOAD, workloadPassword),
        WORKLOAD,
        Optional.of(new TestedServer.OnHost(server.process(), cluster.dataDirectory())),
        Optional.of(new TestedServer.Suspension(server::suspend, server::resume)),
        () -> stop.accept(server),
        server::abort);
  }

  @Override
  public String toString() {
    return "the agent's logins";
  }
}
