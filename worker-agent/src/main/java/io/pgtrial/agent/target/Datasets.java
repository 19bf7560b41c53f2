package io.pgtrial.agent.target;

import io.pgtrial.agent.linux.Libc;
import io.pgtrial.api.Json;
import io.pgtrial.api.launch.Secrets;
import io.pgtrial.api.plan.Dataset;
import io.pgtrial.postgres.Account;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Folders;
import io.pgtrial.postgres.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The agent's datasets. Each is a whole data directory, built once and kept under a hash of all
 * that shapes it. The caller holds the lock on the folder.
 */
public final class Datasets {
  /** Raise it when a change to the builder makes the datasets that are already cached unfit. */
  private static final int FORMAT = 1;

  /** Lists the dataset's relations. It is written last, so a dataset without it is unfinished. */
  private static final String MANIFEST = "relations.txt";

  private final Path cache;
  private final Path work;
  private final Account account;
  private final Logins logins;
  private final Map<String, WorkingCopy> copies = new HashMap<>();

  public Datasets(Path folder, Account account) throws IOException {
    this.cache = Folders.create(folder.resolve("datasets"));
    this.work = folder.resolve("work");
    this.account = account;
    this.logins =
        new Logins(
            Secrets.readOrCreate(folder.resolve("admin-password")),
            Secrets.readOrCreate(folder.resolve("workload-password")));
    discardCopies();
  }

  /** Where the data is, and so which file system is measured. */
  public Path folder() {
    return cache;
  }

  /**
   * The working copy of a dataset, which is built first if it is not cached. A statement that fails
   * gives an {@link SQLException} that quotes it.
   */
  public WorkingCopy workingCopy(Installation installation, boolean dataChecksums, Dataset dataset)
      throws IOException, SQLException {
    String key = key(installation, dataChecksums, dataset);
    WorkingCopy copy = copies.get(key);
    if (copy == null) {
      Path folder = built(installation, dataChecksums, dataset);
      copy =
          new WorkingCopy(
              new Snapshot(folder.resolve("data")),
              Set.copyOf(Files.readAllLines(folder.resolve(MANIFEST))),
              new Cluster(installation, account, Folders.create(work).resolve(key)),
              logins);
      copies.put(key, copy);
    }
    return copy;
  }

  /** Frees the space of all working copies. None may be running. */
  public void discardCopies() throws IOException {
    copies.clear();
    Folders.delete(work);
  }

  private Path built(Installation installation, boolean dataChecksums, Dataset dataset)
      throws IOException, SQLException {
    Path folder = cache.resolve(key(installation, dataChecksums, dataset));
    if (Files.exists(folder.resolve(MANIFEST))) {
      return folder;
    }
    Folders.delete(folder);
    Cluster cluster = new Cluster(installation, account, Folders.create(folder).resolve("data"));
    try {
      if (dataset.equals(Dataset.EMPTY)) {
        DatasetBuilder.create(cluster, dataChecksums, logins);
      } else {
        new Snapshot(built(installation, dataChecksums, Dataset.EMPTY).resolve("data"))
            .restore(cluster.dataDirectory());
      }
      List<String> relations = DatasetBuilder.fill(cluster, dataset, logins);
      Libc.syncFileSystem(folder);
      Secrets.write(folder.resolve(MANIFEST), String.join("\n", relations));
      return folder;
    } catch (IOException | SQLException | RuntimeException e) {
      Folders.delete(folder);
      throw e;
    }
  }

  private String key(Installation installation, boolean dataChecksums, Dataset dataset)
      throws IOException {
    Path binary = installation.program("postgres");
    List<Object> shape =
        List.of(
            FORMAT,
            binary.toString(),
            Files.getLastModifiedTime(binary).toMillis(),
            dataChecksums,
            dataset,
            logins);
    return installation.version().major()
        + "-"
        + Secrets.sha256(Json.write(shape)).substring(0, 24);
  }
}
