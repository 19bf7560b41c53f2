package io.pgtrial.agent.target;

import io.pgtrial.agent.jdbc.Endpoint;
import io.pgtrial.postgres.Server;
import java.nio.file.Path;

/**
 * A running server under test.
 *
 * @param admin the superuser, in a database that no plan can change
 * @param workload the role that owns the trial database and nothing more
 */
public record Target(Server server, Path dataDirectory, Endpoint admin, Endpoint workload)
    implements AutoCloseable {
  /** The trial database. */
  public String database() {
    return Logins.WORKLOAD;
  }

  public ProcessHandle postmaster() {
    return server.process();
  }

  /** Stops the cluster cleanly. */
  @Override
  public void close() {
    server.close();
  }
}
