package io.pgtrial.plan;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Cache;
import io.pgtrial.api.run.ScenarioName;
import io.pgtrial.api.run.Slo;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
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
 * @param searchesRate it runs with no limit on the rate, and the trials of a search follow it
 * @param rounds the workload's own; see {@link Plan#roundsOf}
 * @param interleave the workload's or else the plan's; absent if neither has the key, which means
 *     off
 * @param role the one that the clients act as; absent for the owner of the data
 * @param setupOrigins the file and line of each statement of the workload's own setup, which is the
 *     end of the dataset's
 * @param disk the workload's or else the plan's, for the variants that have none of their own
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
    double maxFailures,
    @Nullable Slo slo,
    boolean searchesRate,
    @Nullable Rounds rounds,
    @Nullable Interleave interleave,
    @Nullable String role,
    List<String> setupOrigins,
    @Nullable Disk disk,
    Transport transport) {

  public static final int MAX_SEARCH_TRIALS = 16;

  /** The rate in the name of a scenario that searches for one. */
  static final String UNLIMITED = "unlimited";

  /** Whether the scenario's disk comes from a swept list. */
  public boolean sweepsDisks() {
    return ScenarioName.parse(name).sweeps("disk");
  }

  /** Returns this scenario at a fixed rate, as one step of its search. */
  public Scenario atRate(double rate) {
    Job.Scripted closed = (Job.Scripted) job;
    Job open =
        new Job.Scripted(
            closed.scripts(),
            closed.variables(),
            closed.protocol(),
            closed.clients(),
            closed.stop(),
            rate,
            closed.maxTries(),
            closed.latencyLimit());
    return new Scenario(
        workload,
        ScenarioName.parse(name)
            .with("rate", BigDecimal.valueOf(rate).stripTrailingZeros().toPlainString())
            .toString(),
        type,
        dataset,
        open,
        cache,
        warmup,
        executions,
        Metric.LATENCY_P99_MS,
        timeout,
        maxFailures,
        slo,
        true,
        rounds,
        interleave,
        role,
        setupOrigins,
        disk,
        transport);
  }

  /** Returns this scenario with another job. */
  public Scenario withJob(Job other) {
    return new Scenario(
        workload,
        name,
        type,
        dataset,
        other,
        cache,
        warmup,
        executions,
        metric,
        timeout,
        maxFailures,
        slo,
        searchesRate,
        rounds,
        interleave,
        role,
        setupOrigins,
        disk,
        transport);
  }

  public String title() {
    return ScenarioName.title(workload, name);
  }

  /** Whether an execution spoils the state that the next one needs. */
  public boolean restartsForEachExecution() {
    return cache == Cache.COLD || type.usesUpDataset();
  }

  /** Why this scenario's trials cannot be judged by a metric, if that is so. */
  Optional<String> whyNotMeasured(Metric wanted) {
    return Optional.ofNullable(
        switch (wanted.need()) {
          case NOTHING -> null;
          case TIMED -> job.stop().timed() ? null : wanted + " needs a duration or transactions";
          case NO_DURATION ->
              job.stop() instanceof StopCondition.After
                  ? wanted + " would only repeat the duration; use tps or a latency"
                  : null;
          case RATE -> job.rate() == null ? wanted + " needs a rate" : null;
          case ORDER_ENTRY ->
              type == WorkloadType.ORDER_ENTRY ? null : wanted + " needs an order-entry workload";
          case STATEMENT -> wanted + " are counted for each statement, so the gate must name one";
        });
  }

  /** Whether the rows that the scenario returns are compared between variants. */
  public boolean hasAnswers() {
    return type == WorkloadType.SQL || type.runsQueries();
  }

  /** Lists the statements that have answers. A {@code sql} workload has one, without parameters. */
  public List<Query> answeringQueries() {
    return switch (job) {
      case Job.Queries queries -> queries.queries();
      case Job.Scripted scripted when hasAnswers() ->
          scripted.scripts().stream()
              .map(script -> new Query(script.name(), script.text(), List.of(List.of()), 1))
              .toList();
      case Job.Scripted _, Job.Load _ -> List.of();
    };
  }

  /** Returns the metric on which each statement's verdict rests. */
  public Metric statementMetric() {
    return job.stop().timed() ? Metric.LATENCY_MEAN_MS : Metric.ELAPSED_MS;
  }

  public Duration leastDuration() {
    Duration measured =
        job.stop() instanceof StopCondition.After(Duration duration) ? duration : Duration.ZERO;
    return warmup == null ? measured : measured.plus(warmup);
  }
}
