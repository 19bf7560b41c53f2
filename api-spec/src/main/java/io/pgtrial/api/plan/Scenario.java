package io.pgtrial.api.plan;

import io.pgtrial.api.Metric;
import java.time.Duration;
import java.util.Optional;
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

  /** Why this scenario's trials cannot be judged by a metric, if that is so. */
  Optional<String> whyNotMeasured(Metric wanted) {
    if (wanted == Metric.TPS && !job.stop().timed()) {
      return Optional.of("tps needs a duration or transactions");
    }
    if (wanted == Metric.ELAPSED_MS && job.stop() instanceof StopCondition.After) {
      return Optional.of("elapsed_ms would only repeat the duration; use tps or a latency");
    }
    if (job.rate() == null && wanted.toString().matches("(service_time|schedule_lag)_.*")) {
      return Optional.of(wanted + " needs a rate");
    }
    return Optional.empty();
  }

  public Duration leastDuration() {
    Duration measured =
        job.stop() instanceof StopCondition.After(Duration duration) ? duration : Duration.ZERO;
    return warmup == null ? measured : measured.plus(warmup);
  }
}
