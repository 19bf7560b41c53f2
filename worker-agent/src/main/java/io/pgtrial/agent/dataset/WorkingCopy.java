package io.pgtrial.agent.dataset;

import static java.util.stream.Collectors.toSet;

import io.pgtrial.agent.database.DatabaseBuilder.Built;
import io.pgtrial.agent.linux.Libc;
import io.pgtrial.agent.settings.Preloading;
import io.pgtrial.agent.testbed.DataFiles;
import io.pgtrial.agent.testbed.DatabaseProfile;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.postgres.Cluster;
import io.pgtrial.postgres.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The data directory that trials run on. The dataset that it is a copy of is never started. */
public final class WorkingCopy implements Testbed {
  /** The pristine dataset. It is null under {@code reset: never}, where this is the only copy. */
  private final @Nullable Snapshot dataset;

  private final Built built;
  private final DataFiles files;
  private final Cluster cluster;
  private final Logins logins;

  WorkingCopy(@Nullable Snapshot dataset, Built built, Cluster cluster, Logins logins) {
    this.dataset = dataset;
    this.built = built;
    this.files =
        new DataFiles(
            cluster.dataDirectory(),
            built.relations().stream().map(cluster.dataDirectory()::resolve).collect(toSet()));
    this.cluster = cluster;
    this.logins = logins;
  }

  Path dataDirectory() {
    return cluster.dataDirectory();
  }

  /**
   * Makes another working copy of the dataset or, if that is never reset, of the data as they are
   * now.
   */
  WorkingCopy copyTo(Cluster other) throws IOException {
    if (dataset == null) {
      new Snapshot(cluster.dataDirectory()).restore(other);
    }
    return new WorkingCopy(dataset, built, other, logins);
  }

  /**
   * The same data directory, with its servers started through a command such as {@code taskset}.
   */
  public WorkingCopy under(List<String> wrapper) {
    return new WorkingCopy(
        dataset,
        built,
        new Cluster(
            cluster.installation(), cluster.account().under(wrapper), cluster.dataDirectory()),
        logins);
  }

  @Override
  public String source() {
    return cluster.installation().source().toString();
  }

  @Override
  public DatabaseProfile profile() {
    return built.profile();
  }

  @Override
  public boolean restarts() {
    return true;
  }

  /** Restores the whole data directory, including its statistics and its WAL. */
  @Override
  public void restore() throws IOException {
    if (dataset != null) {
      dataset.restore(cluster);
    }
    Libc.syncFileSystem(cluster.dataDirectory());
  }

  @Override
  public Optional<DataFiles> files() {
    return Optional.of(files);
  }

  /**
   * Starts the server. If the copy will be restored, the server later stops without a checkpoint,
   * which would only write pages to be overwritten and keep the disk busy into the next trial.
   */
  @Override
  public TestedServer start(Map<String, String> settings) throws IOException {
    return logins.start(
        cluster,
        profile().extensions().contains(Preloading.STATEMENTS)
            ? Preloading.withStatements(settings)
            : settings,
        dataset == null ? Server::close : Server::discard);
  }
}
