package io.pgtrial.agent.control;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tasks again and again, each on a thread of its own, so that none holds up another. */
final class Periodic implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Periodic.class);

  private final List<ScheduledExecutorService> executors = new ArrayList<>();

  /**
   * Repeats a task. If it throws, this logs the failure and goes on, where an executor would
   * silently drop the task.
   */
  void every(Duration interval, String name, Runnable task) {
    executors.add(
        Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name(name).daemon().factory()));
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (RuntimeException | Error e) {
            log.error("the {} task failed, and will run again", name, e);
          }
        };
    var _ =
        executors
            .getLast()
            .scheduleWithFixedDelay(guarded, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Stops repeating. A task that is running may finish. */
  @Override
  public void close() {
    executors.forEach(ExecutorService::shutdown);
  }
}
