package io.pgtrial.agent.testbed;

import io.pgtrial.api.run.TrialDisk;
import io.pgtrial.api.run.TrialLimits;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** A dataset on a server: what trials run on. */
public interface Testbed {
  /** Where the server came from, for the evidence. */
  String source();

  DatabaseProfile profile();

  /** Whether the server can be restarted, and so be given any setting. */
  boolean restarts();

  /**
   * Undoes what the last trial wrote, unless the plan says not to, and leaves the server stopped if
   * it can.
   */
  void restore() throws IOException, SQLException;

  /**
   * Returns the dataset's files as of the last restore, if they are on this host and the agent may
   * read them.
   */
  Optional<DataFiles> files();

  /** Starts the server. Call {@link #restore} before each start. */
  TestedServer start(Map<String, String> settings) throws IOException, SQLException;

  /** Reads the dataset's files into the page cache, after a restore. */
  default void readIn(PageCache cache) throws IOException {
    cache.readIn(files().orElseThrow());
  }

  /** Returns the emulated disk under the data, as the last trial found it. */
  default Optional<TrialDisk> disk() {
    return Optional.empty();
  }

  default Optional<TrialLimits> limits() {
    return Optional.empty();
  }
}
