package io.pgtrial.agent.target;

import io.pgtrial.agent.jdbc.Endpoint;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A running server under test.
 *
 * @param admin the superuser or the nearest to it, in a database that no plan can change
 * @param workload the role that owns the trial database and nothing more
 * @param onHost absent if the server's processes and files cannot be watched
 * @param release ends the trial's use of it
 */
public record Target(
    Endpoint admin, Endpoint workload, String database, Optional<OnHost> onHost, Runnable release)
    implements AutoCloseable {
  public record OnHost(ProcessHandle postmaster, Path dataDirectory) {}

  /** Stops the agent's own cluster cleanly, or the trial's sessions on an existing server. */
  @Override
  public void close() {
    release.run();
  }
}
