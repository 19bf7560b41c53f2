package io.pgtrial.agent.dataset;

import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.report.Figures;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps builds and copies from filling a file system, which others may share. */
public record DiskSpace(Path folder, long minFreeBytes) {
  private static final Duration WATCH_INTERVAL = Duration.ofMillis(100);

  /** Work whose need for space cannot be known beforehand. */
  public interface Work<T> {
    T run() throws IOException, SQLException;
  }

  public boolean hasRoomFor(long bytes) {
    return free() - bytes >= minFreeBytes;
  }

  /** Throws {@link RunFailure} unless there is room. */
  public void require(long bytes, String what) {
    if (!hasRoomFor(bytes)) {
      throw full("%s needs about %s".formatted(what, Figures.bytes((double) bytes)), free());
    }
  }

  /**
   * Runs the work and, if space runs short meanwhile, calls {@code stop}, which must make the work
   * fail.
   */
  public <T> T watching(Runnable stop, Work<T> work) throws IOException, SQLException {
    AtomicLong freeWhenStopped = new AtomicLong(-1);
    try (ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor()) {
      Runnable look =
          () -> {
            if (!hasRoomFor(0) && freeWhenStopped.compareAndSet(-1, free())) {
              stop.run();
            }
          };
      var _ =
          watch.scheduleWithFixedDelay(look, 0, WATCH_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
      return work.run();
    } catch (SQLException e) {
      if (freeWhenStopped.get() >= 0) {
        throw full("the dataset was still growing", freeWhenStopped.get());
      }
      throw e;
    }
  }

  private long free() {
    return folder.toFile().getUsableSpace();
  }

  private RunFailure full(String what, long free) {
    return new RunFailure(
        "not enough disk space under %s: %s, with %s free, of which %s must stay so (min_free in the agent's config)"
            .formatted(
                folder, what, Figures.bytes((double) free), Figures.bytes((double) minFreeBytes)));
  }
}
