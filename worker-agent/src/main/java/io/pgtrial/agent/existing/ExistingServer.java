package io.pgtrial.agent.existing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.pgtrial.agent.config.TargetConfig;
import io.pgtrial.agent.database.ExistingData;
import io.pgtrial.agent.database.SharedRoles;
import io.pgtrial.agent.dataset.DatasetUse;
import io.pgtrial.agent.dataset.DiskSpace;
import io.pgtrial.agent.linux.Libc;
import io.pgtrial.agent.linux.Procfs;
import io.pgtrial.agent.provider.Provider;
import io.pgtrial.agent.settings.Configuration;
import io.pgtrial.agent.testbed.DataFiles;
import io.pgtrial.agent.testbed.PageCache;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.agent.testbed.TestedServer;
import io.pgtrial.agent.testbed.TestedServer.OnHost;
import io.pgtrial.api.run.Cache;
import io.pgtrial.driver.jdbc.Endpoint;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.launch.Secrets;
import io.pgtrial.plan.Dataset;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Transport;
import io.pgtrial.plan.Variant;
import io.pgtrial.sql.Protocol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/**
 * One assignment's use of a server that the agent's config names. Closing it restores the server to
 * how it was.
 */
public final class ExistingServer implements Provider, AutoCloseable {
  /** The key of the advisory lock is "pgtrial" in ASCII. */
  private static final long ADVISORY_LOCK = 0x70_6774_7269_616cL;

  final Endpoint admin;
  final Optional<ServerControl> control;
  private final Journal.Entry entry;
  private final Journal journal;
  private final ExistingData existingData;
  private final PageCache pageCache;
  private final RollbackWatchdog guard;
  private final Map<DatasetUse, ScratchDatabase> databases = new HashMap<>();
  private final Map<String, Endpoint> inPlaceEndpoints = new HashMap<>();
  final SharedRoles sharedRoles;

  /**
   * The name of one such database, if the run only queries databases in place. That database then
   * serves for the checks too, and nothing is created.
   */
  private final Optional<String> onlyInPlace;

  /** The data directory is known only if the agent controls the server and may watch its files. */
  private final Optional<Path> dataDirectory;

  /** Holds the advisory lock on a server that is never restarted. */
  private final Connection lock;

  private ExistingServer(
      Journal.Entry entry,
      Journal journal,
      ExistingData existingData,
      PageCache pageCache,
      Connection lock,
      List<Dataset> datasets)
      throws IOException, SQLException {
    this.sharedRoles = new SharedRoles(entry.prefix());
    this.onlyInPlace =
        datasets.stream().allMatch(dataset -> entry.target().database(dataset.from()).isPresent())
            ? datasets.stream().findFirst().map(Dataset::from)
            : Optional.empty();
    this.entry = entry;
    this.journal = journal;
    this.existingData = existingData;
    this.pageCache = pageCache;
    this.lock = lock;
    this.admin = TargetSessions.tiedToTheAgent(entry.target().admin(), entry.prefix() + "_admin");
    this.control =
        Optional.ofNullable(entry.target().control()).map(_ -> new ServerControl(entry, journal));
    this.dataDirectory = control.isPresent() ? watchableDataDirectory(admin) : Optional.empty();
    this.guard = new RollbackWatchdog(journal, entry);
  }

  /**
   * Waits for any other agent that is using the server, and changes nothing yet. The list must have
   * every dataset that will be used on it.
   */
  public static ExistingServer open(
      TargetConfig target,
      List<Dataset> datasets,
      Journal journal,
      ExistingData existingData,
      PageCache pageCache,
      Consumer<String> activity)
      throws IOException, InterruptedException {
    String name = target.name();
    requireDone(
        TargetRollback.some(
            journal, Map.of(name, target), each -> each.target().name().equals(name)));
    try {
      Connection lock = target.admin().connect();
      try {
        awaitTurn(
            lock, () -> activity.accept("waiting for another agent to finish with target " + name));
        String prefix = "pgtrial_" + Secrets.generate().substring(0, 12);
        String included =
            target.control() == null ? null : ServerControl.snapshot(target.control());
        Journal.Entry entry = new Journal.Entry(target, prefix, included);
        journal.write(entry);
        return new ExistingServer(entry, journal, existingData, pageCache, lock, datasets);
      } catch (IOException | SQLException | InterruptedException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (SQLException | IOException e) {
      throw new RunFailure("target %s cannot be used: %s".formatted(name, e.getMessage()));
    }
  }

  @Override
  public Check check(Variant variant) throws IOException, SQLException {
    return new TargetCheck(this, variant, new Configuration(variant, allowedSettings())).run();
  }

  @Override
  public Optional<String> whyUnsupported(Scenario scenario, Variant variant) throws IOException {
    if (scenario.transport() == Transport.UNIX) {
      return Optional.of(
          "an existing server is reached by its URL, so transport: unix does not apply to it");
    }
    if (entry.target().database(scenario.dataset().from()).isPresent()) {
      if (scenario.job() instanceof Job.Load) {
        return Optional.of(
            "a load workload replaces tables, so it cannot run in place on the target " + name());
      }
    } else if (existingData
        .startOf(scenario.dataset())
        .filter(data -> !data.isDump())
        .isPresent()) {
      return Optional.of(
          "a data directory cannot be loaded into the target " + name() + "; a dump can");
    }
    if (scenario.cache() != Cache.COLD) {
      return Optional.empty();
    }
    if (dataDirectory.isPresent()) {
      return pageCache.whyNotCold(dataDirectory.get());
    }
    return Optional.of(
        "cache: cold needs "
            + (control.isEmpty()
                ? "stop and start commands for the target " + name()
                : "the agent to run as root, or as the owner of the data directory of " + name())
            + "; use cache: warm or keep");
  }

  @Override
  public Testbed testbed(Variant variant, DatasetUse use) throws IOException, SQLException {
    Dataset dataset = use.dataset();
    Optional<String> inPlace =
        dataset.equals(Dataset.EMPTY) ? onlyInPlace : Optional.ofNullable(dataset.from());
    if (inPlace.flatMap(entry.target()::database).isPresent()) {
      return InPlaceDatabase.open(this, inPlace.get(), dataset, variant);
    }
    ScratchDatabase database = databases.get(use);
    if (database == null) {
      requireRoom(existingData.leastBytes(dataset), "building the dataset");
      database = new ScratchDatabase(this, entry.prefix() + "_" + databases.size(), dataset);
      databases.put(use, database);
      database.build(existingData, use.ground());
    }
    return database;
  }

  /** Restores the server, and throws {@link RunFailure} if it may be left down or misconfigured. */
  @Override
  public void close() throws SQLException {
    try (lock;
        guard) {
      requireDone(
          TargetRollback.some(journal, Map.of(), entry::equals).stream()
              .filter(TargetRollback.Unfinished::halts)
              .toList());
    }
  }

  String name() {
    return entry.target().name();
  }

  /**
   * Returns how to use a database in place. Its sessions have a name that no others have, and can
   * change nothing unless the config allows writes.
   */
  Endpoint inPlace(String database) throws SQLException {
    Endpoint known = inPlaceEndpoints.get(database);
    if (known == null) {
      Endpoint login =
          TargetSessions.tiedToTheAgent(
              entry.target().database(database).orElseThrow(), entry.prefix());
      known = entry.target().writable().contains(database) ? login : login.asReadOnly();
      inPlaceEndpoints.put(database, known);
    }
    return known;
  }

  /** The settings that the config admits, for all servers or for this one. */
  Set<String> allowedSettings() {
    return Stream.concat(
            pageCache.config().allowedSettings().stream(),
            entry.target().allowedSettings().stream())
        .collect(toSet());
  }

  /** Returns the server's disk space, which is known only for a server on this host. */
  Optional<DiskSpace> space() {
    return dataDirectory.map(folder -> new DiskSpace(folder, pageCache.config().minFreeBytes()));
  }

  void requireRoom(long bytes, String what) {
    space().ifPresent(space -> space.require(bytes, what));
  }

  /**
   * Waits out a crash recovery, and brings a controlled server up on its own configuration if it is
   * down.
   */
  void ensureUp() throws IOException, SQLException {
    if (control.isEmpty()) {
      ServerState.awaitRecovery(admin, TargetConfig.DEFAULT_TIMEOUT);
    } else if (!control.get().isUp()) {
      control.get().rollBack();
    }
  }

  /** Stops a server that the agent controls, and writes its files to disk. */
  void stopForTrial(Optional<DataFiles> files) throws IOException, SQLException {
    if (control.isPresent()) {
      control.get().stop();
    }
    if (files.isPresent()) {
      Libc.syncFileSystem(files.get().root());
    }
  }

  /** The files of a database, if the agent may watch them. */
  Optional<DataFiles> filesOf(Endpoint database) throws SQLException {
    if (dataDirectory.isEmpty()) {
      return Optional.empty();
    }
    try (Wire wire = Wire.open(database, Protocol.SIMPLE)) {
      Path top = dataDirectory.get();
      String catalog =
          wire.column("SELECT pg_catalog.pg_relation_filepath('pg_catalog.pg_class')").getFirst();
      Set<Path> relations =
          DataFiles.relationPaths(wire).stream().map(top::resolve).collect(toSet());
      return Optional.of(
          new DataFiles(requireNonNull(top.resolve(catalog).getParent()), relations));
    }
  }

  /**
   * Detects a crash. The agent cannot read a target's log, but a server that is recovering says so
   * to each new connection.
   */
  private Optional<String> crash() {
    return Uninterrupted.call(() -> ServerState.of(admin)) == ServerState.RECOVERING
        ? Optional.of("the target %s is recovering, and its log has the cause".formatted(name()))
        : Optional.empty();
  }

  /** Returns the running server as one trial uses it. */
  TestedServer tested(Endpoint workload, String database, Runnable release) {
    Optional<OnHost> onHost =
        dataDirectory.flatMap(folder -> postmasterOf(folder).map(own -> new OnHost(own, folder)));
    return new TestedServer(
        admin, workload, database, onHost, Optional.empty(), release, this::crash);
  }

  private static void awaitTurn(Connection connection, Runnable waiting)
      throws SQLException, InterruptedException {
    try (Statement statement = connection.createStatement()) {
      while (!statement
          .executeQuery("SELECT WHERE pg_try_advisory_lock(" + ADVISORY_LOCK + ")")
          .next()) {
        waiting.run();
        Thread.sleep(Duration.ofSeconds(1));
      }
    }
  }

  /**
   * Returns the data directory if the agent can truly watch it. The kernel reports every page as
   * resident to a user who may not write the file, and a server in a container names paths and
   * processes that mean something else here.
   */
  private static Optional<Path> watchableDataDirectory(Endpoint admin) throws SQLException {
    try (Connection connection = admin.connect()) {
      Optional<ProcessHandle> parent =
          ProcessHandle.of(connection.unwrap(PGConnection.class).getBackendPID())
              .flatMap(ProcessHandle::parent);
      return admin
          .value("SELECT setting FROM pg_settings WHERE name = 'data_directory'")
          .map(Path::of)
          .filter(folder -> Files.isWritable(folder.resolve("PG_VERSION")))
          .filter(folder -> parent.isPresent() && parent.equals(postmasterOf(folder)));
    }
  }

  private static Optional<ProcessHandle> postmasterOf(Path dataDirectory) {
    return Procfs.read(dataDirectory + "/postmaster.pid")
        .flatMap(text -> text.lines().findFirst())
        .filter(pid -> pid.matches("\\d+"))
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)));
  }

  private static void requireDone(List<TargetRollback.Unfinished> unfinished) {
    if (!unfinished.isEmpty()) {
      throw new RunFailure(unfinished.getFirst().reason());
    }
  }
}
