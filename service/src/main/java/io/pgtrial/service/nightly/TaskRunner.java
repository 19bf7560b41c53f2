package io.pgtrial.service.nightly;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.task.FailureHandler;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Executes the queued tasks that are due. The library gives each to one replica, and to another if
 * that one dies, so every task must be safe to repeat.
 */
@Component
class TaskRunner implements DisposableBean {
  private static final Duration HEARTBEAT = Duration.ofSeconds(20);
  private static final Duration RETRY = Duration.ofSeconds(30);

  /**
   * There are several threads, since a channel that does not answer holds one until its timeout.
   */
  private static final int THREADS = 8;

  /** Does the work for one instance, and says when it is due again, if ever. */
  private interface Work {
    Optional<Instant> run(UUID instance, Instant dueAt);
  }

  private final Scheduler scheduler;

  TaskRunner(
      DataSource warehouse,
      Firings firings,
      StalledRuns stalledRuns,
      Announcements announcements,
      Outbox outbox,
      @Value("${pgtrial.task-poll:2s}") Duration poll) {
    List<Task<?>> tasks =
        List.of(
            task(Schedules.TASK, firings::fire),
            task(StalledRuns.TASK, (run, _) -> stalledRuns.check(run)),
            task(
                Announcements.TASK,
                (run, _) -> {
                  announcements.announce(run);
                  return Optional.empty();
                }),
            task(Outbox.TASK, (notification, _) -> outbox.deliver(notification)));
    this.scheduler =
        Scheduler.create(warehouse, tasks)
            .tableName(TaskQueue.TABLE)
            .pollingInterval(poll)
            .heartbeatInterval(HEARTBEAT)
            .threads(THREADS)
            .schedulerName(new SchedulerName.Fixed(UUID.randomUUID().toString()))
            .shutdownMaxWait(Duration.ofSeconds(2))
            .build();
  }

  /** Starts polling for tasks, once the warehouse has been migrated. */
  @EventListener(ApplicationReadyEvent.class)
  void start() {
    scheduler.start();
  }

  @Override
  public void destroy() {
    scheduler.stop();
  }

  private static Task<Void> task(String name, Work work) {
    return Tasks.custom(name, Void.class)
        .onDeadExecutionRevive()
        .onFailure(new FailureHandler.OnFailureRetryLater<>(RETRY))
        .execute(
            (instance, context) -> {
              Optional<Instant> next =
                  work.run(
                      UUID.fromString(instance.getId()), context.getExecution().getExecutionTime());
              return (complete, operations) ->
                  next.ifPresentOrElse(
                      time -> operations.reschedule(complete, time), operations::stop);
            });
  }
}
