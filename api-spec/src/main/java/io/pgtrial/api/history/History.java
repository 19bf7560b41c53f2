package io.pgtrial.api.history;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Words;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One series: the results of one variant in one scenario of one plan, on one host and dataset.
 *
 * @param datasetVersion that of the latest point, since a series goes on across a dataset's dumps
 * @param points the latest, oldest first
 * @param interleaved whether its trials were sliced. Whole trials have a series of their own
 * @param emulated names the disk and the limits that it was measured under; absent for the host as
 *     it is
 * @param scenario the swept values
 */
public record History(
    long id,
    String plan,
    String workload,
    String scenario,
    String variant,
    String host,
    @Nullable String datasetVersion,
    Metric metric,
    List<Point> points,
    boolean interleaved,
    @Nullable String emulated) {
  /**
   * One run's result.
   *
   * @param value the geometric mean of the metric over the run's valid trials
   * @param change present at the first point of a new level
   * @param held whether it is kept out of the gates' reference, because it was past the limit of
   *     its own gate against history and nobody has accepted it
   * @param acceptedBy who accepted such a point as the new normal
   */
  public record Point(
      UUID runId,
      Instant measuredAt,
      double value,
      int trials,
      Map<String, String> labels,
      boolean imported,
      boolean excluded,
      @Nullable String annotation,
      @Nullable Change change,
      @Nullable String datasetVersion,
      String submittedBy,
      boolean held,
      @Nullable String acceptedBy) {}

  /**
   * A step between two levels, each the median of its points.
   *
   * @param detail what else changed at that time
   * @param cause what changed along with it
   */
  public record Change(double before, double after, Cause cause, @Nullable String detail) {}

  /** What else changed at the time of a change point. The coincidence does not prove a cause. */
  public enum Cause {
    HARDWARE,
    KERNEL,
    /** The server's minor or major version changed. */
    POSTGRES,
    /** The workload, or the variant's settings or setup, changed. */
    PLAN,
    /** The dump or data directory has another version. */
    DATASET,
    UNEXPLAINED;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }
}
