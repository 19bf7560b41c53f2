package io.pgtrial.agent.trial;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.dataset.Datasets;
import io.pgtrial.agent.existing.Journal;
import io.pgtrial.launch.Secrets;
import io.pgtrial.postgres.Account;
import io.pgtrial.postgres.Installations;
import java.io.IOException;
import java.nio.file.Path;

/**
 * What an agent has to work with.
 *
 * @param name the host's
 * @param data the folder of its datasets and disks
 */
public record Resources(
    String name,
    AgentConfig config,
    Path data,
    Installations installations,
    Datasets datasets,
    Journal journal) {
  /** Datasets go under {@code data}, and the journal under {@code state}. */
  public static Resources open(String name, AgentConfig config, Path home, Path data, Path state)
      throws IOException {
    Installations installations =
        new Installations(home, config.installations(), config.mayInstall());
    return new Resources(
        name,
        config,
        data,
        installations,
        new Datasets(data, Account.forHome(home, data), config, installations),
        new Journal(state.resolve("journal")));
  }

  /**
   * Returns the host's lock file. It is outside the home folder, since two services or two users
   * must not measure on one host at once.
   */
  public Path hostLock() {
    return Path.of("/tmp", "pgtrial-host-" + Secrets.sha256(name).substring(0, 16) + ".lock");
  }
}
