package io.pgtrial.agent.target;

import io.pgtrial.agent.jdbc.Endpoint;
import io.pgtrial.postgres.Server;

/**
 * A running server under test.
 *
 * @param admin the superuser, in a database that no plan can change
 * @param workload the role that owns the trial database and nothing more
 */
public record Target(Server server, Endpoint admin, Endpoint workload) implements AutoCloseable {
  /** Stops the cluster cleanly. */
  @Override
  public void close() {
    server.close();
  }
}
