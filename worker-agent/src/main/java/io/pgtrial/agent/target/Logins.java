package io.pgtrial.agent.target;

import io.pgtrial.agent.jdbc.Endpoint;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Server;
import java.io.IOException;
import java.util.Map;

/** The passwords that all of an agent's clusters share. */
record Logins(String adminPassword, String workloadPassword) {
  /** The name of the workload's role, and of its database. */
  static final String WORKLOAD = "trial";

  Target start(Cluster cluster, Map<String, String> settings) throws IOException {
    Server server = cluster.start(settings);
    return new Target(
        server,
        cluster.dataDirectory(),
        new Endpoint(server.jdbcUrl("postgres"), Cluster.SUPERUSER, adminPassword),
        new Endpoint(server.jdbcUrl(WORKLOAD), WORKLOAD, workloadPassword));
  }

  @Override
  public String toString() {
    return "the agent's logins";
  }
}
