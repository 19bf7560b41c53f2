package io.pgtrial.agent.trial;

import io.pgtrial.agent.config.AgentConfig;
import io.pgtrial.agent.driver.LoadFailure;
import io.pgtrial.agent.target.Datasets;
import io.pgtrial.agent.target.PageCache;
import io.pgtrial.agent.target.RunFailure;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.document.InvalidDocument;
import io.pgtrial.api.launch.LockFile;
import io.pgtrial.api.launch.Secrets;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.Schedule;
import io.pgtrial.postgres.Installations;
import io.pgtrial.postgres.PostgresException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works through an assignment on the calling thread. An interrupt stops it, and all it started. */
public final class AssignmentRunner {
  private static final Logger log = LoggerFactory.getLogger(AssignmentRunner.class);

  private final AgentConfig config;
  private final Path hostLock;
  private final Installations installations;
  private final Datasets datasets;

  public AssignmentRunner(
      AgentConfig config, String host, Installations installations, Datasets datasets) {
    this.config = config;
    // Outside the home folder: two services, or two users, must not measure on one host at once.
    this.hostLock =
        Path.of("/tmp", "pgtrial-host-" + Secrets.sha256(host).substring(0, 16) + ".lock");
    this.installations = installations;
    this.datasets = datasets;
  }

  public Ending run(Assignment assignment, Listener listener, Looks looks) {
    try (var _ = lockHost(listener);
        Closeable _ = datasets::discardCopies) {
      Plan plan = Plan.parse(assignment.plan());
      PageCache pageCache = new PageCache(datasets.folder(), plan.evict(), config.mayDropCaches());
      Preparation preparation =
          Preparation.of(
              plan,
              config,
              installations,
              datasets,
              pageCache,
              activity -> listener.activity(activity, null));
      List<Schedule.Entry> entries =
          Schedule.of(plan, assignment.seed()).stream()
              .filter(entry -> entry.round() >= assignment.firstRound())
              .toList();
      try (WarmDriver driver =
          new WarmDriver(plan.scenarios().stream().map(Scenario::job).toList(), datasets)) {
        new RoundRunner(plan.rounds(), preparation, pageCache, driver, listener, looks)
            .run(entries);
      }
      return Ending.COMPLETED;
    } catch (InterruptedException _) {
      return Ending.STOPPED;
    } catch (IOException | SQLException | RuntimeException e) {
      // An interrupt surfaces as whatever it broke: a socket, a file or a child process.
      return Thread.interrupted() ? Ending.STOPPED : Ending.failed(explain(e));
    }
  }

  /** A failure in words for the user. One that nobody foresaw also goes to the log in full. */
  static String explain(Throwable failure) {
    return switch (failure) {
      case RunFailure _, LoadFailure _, PostgresException _, SQLException _ ->
          String.valueOf(failure.getMessage());
      case InvalidDocument _ ->
          "the agent cannot read the plan, and may be older than the service:\n"
              + failure.getMessage();
      default -> {
        log.error("unexpected failure", failure);
        yield failure.toString();
      }
    };
  }

  private LockFile lockHost(Listener listener) throws IOException, InterruptedException {
    Optional<LockFile> lock = LockFile.tryAcquire(hostLock);
    while (lock.isEmpty()) {
      listener.activity("waiting for another pgtrial run on this host", null);
      lock = LockFile.acquire(hostLock, Duration.ofMinutes(1));
    }
    return lock.get();
  }
}
