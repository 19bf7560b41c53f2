package io.pgtrial.api.plan;

import io.pgtrial.api.Metric;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A workload with one value for each of its swept keys.
 *
 * @param name such as {@code cache=cold,clients=10}, or {@code default} when nothing is swept
 * @param warmup how long a warm trial executes unmeasured; absent for once
 * @param executions how often an untimed job is measured; {@code elapsed_ms} is their median
 * @param timeout the limit for each trial
 * @param maxFailures the share of failed transactions above which a trial is invalid
 */
public record Scenario(
    String workload,
    String name,
    WorkloadType type,
    Dataset dataset,
    Job job,
    Cache cache,
    @Nullable Duration warmup,
    int executions,
    Metric metric,
    @Nullable Duration timeout,
    double maxFailures) {

  public static final String UNSWEPT = "default";

  /** The workload's name, then the swept values if there are any. */
  public static String title(String workload, String scenario) {
    return scenario.equals(UNSWEPT) ? workload : workload + " " + scenario;
  }

  public String title() {
    return title(workload, name);
  }

  /** Whether an execution spoils the state that the next one needs. */
  public boolean restartsForEachExecution() {
    return cache == Cache.COLD || type.usesUpDataset();
  }

  public Duration leastDuration() {
    Duration measured =
        job.stop() instanceof StopCondition.After(Duration duration) ? duration : Duration.ZERO;
    return warmup == null ? measured : measured.plus(warmup);
  }
}
