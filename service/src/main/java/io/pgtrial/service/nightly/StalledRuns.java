package io.pgtrial.service.nightly;

import io.pgtrial.service.fleet.Assignments;
import io.pgtrial.service.runs.Runs;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/**
 * Announces a scheduled run that waits for an agent which takes no work. Such a run never ends by
 * itself, so nobody would hear of it before the next firing, which may be a month away.
 */
@Service
record StalledRuns(
    JdbcClient jdbc,
    TaskQueue tasks,
    Runs runs,
    Assignments assignments,
    Announcements announcements) {
  static final String TASK = "watch";

  private static final Duration INTERVAL = Duration.ofMinutes(10);

  void watch(UUID run) {
    tasks.add(TASK, run, Instant.now().plus(INTERVAL));
  }

  /** Returns when to look again, unless the run has ended or has now been announced. */
  Optional<Instant> check(UUID run) {
    Optional<String> schedule =
        jdbc.sql(
                "SELECT schedule FROM control.firings JOIN control.runs USING (run_id) WHERE run_id = ? AND ended_at IS NULL AND notifies")
            .param(run)
            .query(String.class)
            .optional();
    if (schedule.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> obstacle = assignments.whyStalled(run);
    if (obstacle.isEmpty()) {
      return Optional.of(Instant.now().plus(INTERVAL));
    }
    announcements.error(
        runs.plan(run),
        "The run of the schedule %s cannot go on. It is %s."
            .formatted(schedule.get(), obstacle.get()),
        "/runs/" + run);
    return Optional.empty();
  }
}
