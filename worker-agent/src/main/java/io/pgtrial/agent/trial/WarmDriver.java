package io.pgtrial.agent.trial;

import io.pgtrial.agent.driver.Driver;
import io.pgtrial.agent.jdbc.Endpoint;
import io.pgtrial.agent.target.Datasets;
import io.pgtrial.agent.target.Target;
import io.pgtrial.agent.target.WorkingCopy;
import io.pgtrial.api.plan.Dataset;
import io.pgtrial.api.plan.Job;
import io.pgtrial.api.plan.Script;
import io.pgtrial.api.plan.StopCondition;
import io.pgtrial.api.script.Protocol;
import io.pgtrial.postgres.Installation;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps one driver across trials, and warms each new one on something other than the dataset. */
public final class WarmDriver implements AutoCloseable {
  /** Enough for the JIT's last tier to compile the path of a statement. */
  private static final int TIMED_TRANSACTIONS = 4000;

  private static final int SESSIONS = 3;
  private static final int SINGLE_EXECUTIONS = 50;

  private static final Script REHEARSAL =
      new Script(
          "the driver's warm-up",
          """
          \\set n random(1, 100000 * :scale)
          BEGIN;
          SELECT :n::int AS n;
          END;
          """,
          1,
          false);

  private final List<Job> jobs;
  private final Datasets datasets;
  private @Nullable Driver driver;

  /** A driver for these jobs. It is started when it is first needed. */
  public WarmDriver(List<Job> jobs, Datasets datasets) {
    this.jobs = jobs;
    this.datasets = datasets;
  }

  /**
   * The driver; a new one, warmed on an empty cluster of that installation, if the last has gone.
   */
  public Driver get(Installation installation)
      throws IOException, SQLException, InterruptedException {
    if (driver == null || !driver.isAlive()) {
      driver = Driver.start(jobs.stream().mapToInt(Job::clients).max().orElse(1));
      WorkingCopy empty = datasets.workingCopy(installation, true, Dataset.EMPTY);
      empty.restore();
      try (Target target = empty.start(Map.of())) {
        for (Job rehearsal : jobs.stream().map(WarmDriver::rehearsalFor).distinct().toList()) {
          rehearse(driver, rehearsal, target.workload());
        }
      }
    }
    return driver;
  }

  @Override
  public void close() {
    if (driver != null) {
      driver.close();
    }
  }

  private static void rehearse(Driver driver, Job rehearsal, Endpoint endpoint)
      throws InterruptedException {
    for (int session = 0; session < SESSIONS; session++) {
      driver.begin(rehearsal, session);
      driver.connect(endpoint);
      driver.measure(rehearsal.stop().timed() ? 1 : SINGLE_EXECUTIONS, _ -> {});
      driver.explainAndDisconnect();
    }
  }

  private static Job rehearsalFor(Job job) {
    return new Job.Scripted(
        List.of(REHEARSAL),
        Map.of(),
        job instanceof Job.Scripted scripted ? scripted.protocol() : Protocol.SIMPLE,
        job.stop().timed() ? 2 : 1,
        job.stop().timed()
            ? new StopCondition.Transactions(TIMED_TRANSACTIONS)
            : new StopCondition.Once(),
        job.rate() == null ? null : 20_000.0,
        1,
        null);
  }
}
