package io.pgtrial.agent.testbed;

import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.postgres.PostgresException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * A running server under test.
 *
 * @param admin the superuser or the nearest to it, in a database that no plan can change
 * @param workload the role that owns the trial database and nothing more
 * @param onHost absent if the server's processes and files cannot be watched
 * @param suspension absent if the server is not the agent's own
 * @param release ends the trial's use of it
 * @param abort ends that use within seconds, and gives what is known of a crash
 */
public record TestedServer(
    Endpoint admin,
    Endpoint workload,
    String database,
    Optional<OnHost> onHost,
    Optional<Suspension> suspension,
    Runnable release,
    Supplier<Optional<String>> abort)
    implements AutoCloseable {
  /**
   * A server on the agent's own host.
   *
   * @param diskEmulator the id of the process that plays its disk
   */
  public record OnHost(ProcessHandle postmaster, Path dataDirectory, OptionalLong diskEmulator) {
    public OnHost(ProcessHandle postmaster, Path dataDirectory) {
      this(postmaster, dataDirectory, OptionalLong.empty());
    }
  }

  /**
   * The actions that suspend and resume all of the server's processes. Closing the server resumes
   * them too.
   */
  public record Suspension(Runnable suspend, Runnable resume) {}

  /**
   * Ends the use of the server after a failure. If the server crashed, the failure was only a
   * symptom, and this throws an exception that names the crash first.
   */
  public void abandon(Throwable failure) {
    Optional<String> crash = abort.get();
    if (crash.isPresent() && !(failure instanceof InterruptedException)) {
      throw new PostgresException(
          "PostgreSQL crashed; %s\nThe client saw: %s".formatted(crash.get(), failure.getMessage()),
          failure);
    }
  }

  /** Stops the agent's own cluster, or the trial's sessions on an existing server. */
  @Override
  public void close() {
    release.run();
  }
}
