package io.pgtrial.agent.trial;

import io.pgtrial.agent.driver.Driver;
import io.pgtrial.agent.driver.Rehearsal;
import io.pgtrial.agent.testbed.Target;
import io.pgtrial.agent.testbed.Testbed;
import io.pgtrial.api.plan.Job;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps one driver across trials, and warms each new one on something other than the dataset. */
public final class WarmDriver implements DriverSource {
  private final List<Job> jobs;

  private @Nullable Driver driver;

  /** A driver for these jobs. It is started when it is first needed. */
  public WarmDriver(List<Job> jobs) {
    this.jobs = jobs;
  }

  @Override
  public Driver get(Testbed empty) throws IOException, SQLException, InterruptedException {
    if (driver == null || !driver.isAlive()) {
      driver = Driver.start(jobs.stream().mapToInt(Job::clients).max().orElse(1));

      empty.restore();
      try (Target target = empty.start(Map.of())) {
        Rehearsal.run(driver, jobs, target.workload());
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
}
