package io.pgtrial.service.comparisons;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.IoFinding;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.api.run.Wait;
import io.pgtrial.report.Figures;
import io.pgtrial.report.WhyWording;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Says why asynchronous I/O could not have helped, where the telemetry of both sides shows it. */
final class AsynchronousIo {
  private static final double NEARLY_ALL = 0.95;
  private static final double MOST = 0.9;

  /** Connecting and planning may read this much of the catalogs from the device. */
  private static final double CATALOG_BYTES = 1 << 20;

  private static final int LEAST_POLLS = 20;
  private static final double SAME_THROUGHPUT = 1.1;
  private static final Pattern READS_AHEAD =
      Pattern.compile("(Seq|Bitmap Heap|Sample|Tid Range|Function|Custom) Scan");

  /** A finding, and the sentence that gives it with its figures. */
  record Explanation(IoFinding finding, String sentence) {}

  private record Reason(IoFinding.Cause cause, String detail) {
    static Optional<Reason> of(IoFinding.Cause cause, String detail) {
      return Optional.of(new Reason(cause, detail));
    }

    Explanation explain(boolean gainedAnyway) {
      IoFinding finding = new IoFinding(cause, gainedAnyway);
      return new Explanation(
          finding,
          "%s: %s, %s.".formatted(WhyWording.claim(finding), WhyWording.describe(cause), detail));
    }
  }

  private final List<Trial> without;
  private final List<Trial> with;

  private AsynchronousIo(List<Trial> without, List<Trial> with) {
    this.without = without;
    this.with = with;
  }

  /** Looks for a reason. There can be one only if the two sides differ in {@code io_method}. */
  static Optional<Explanation> whyNoHelp(
      List<Trial> baseline, List<Trial> variant, Verdict verdict) {
    String theirs = baseline.getFirst().evidence().server().ioMethod();
    String ours = variant.getFirst().evidence().server().ioMethod();
    if (theirs == null || ours == null || theirs.equals(ours)) {
      return Optional.empty();
    }
    boolean onVariant = !ours.equals("sync");
    AsynchronousIo sides =
        onVariant ? new AsynchronousIo(baseline, variant) : new AsynchronousIo(variant, baseline);
    // io workers also take copying and checksums off the backend, which can win without any device.
    boolean gainedAnyway = verdict == (onVariant ? Verdict.BETTER : Verdict.WORSE);
    return sides
        .cached()
        .or(sides::unusedByPlan)
        .or(sides::cpuBound)
        .or(sides::saturated)
        .map(reason -> reason.explain(gainedAnyway));
  }

  private Optional<Reason> cached() {
    return onBothSides(AsynchronousIo::wasCached)
        ? Reason.of(IoFinding.Cause.CACHED, "and next to nothing was read from the device")
        : Optional.empty();
  }

  private static boolean wasCached(List<Trial> trials) {
    return trials.stream()
        .allMatch(
            trial -> {
              double resident = requireNonNullElse(trial.evidence().data().residentFraction(), 0.0);
              double allowed =
                  CATALOG_BYTES
                      + (double) requireNonNullElse(trial.evidence().data().datasetBytes(), 0L)
                          / 1000;
              // Where the device cannot be watched, only a dataset that is wholly cached will do.
              return resident >= NEARLY_ALL
                  && trial
                      .metrics()
                      .get(Metric.DEVICE_READ_BYTES)
                      .map(read -> read <= allowed)
                      .orElse(resident == 1);
            });
  }

  /**
   * This finding is limited to PostgreSQL 18, since later versions may read ahead in index scans
   * too.
   */
  private Optional<Reason> unusedByPlan() {
    boolean indexesOnly =
        PlanShapes.usual(with)
            .filter(plan -> plan.contains("Index") && !READS_AHEAD.matcher(plan).find())
            .isPresent();
    return indexesOnly
            && String.valueOf(with.getFirst().evidence().server().serverVersion()).startsWith("18")
            && mean(with, Metric.AIO_DEPTH_MEAN) < 1.5
        ? Reason.of(IoFinding.Cause.INDEX_SCANS_ONLY, "which do not use it in PostgreSQL 18")
        : Optional.empty();
  }

  private Optional<Reason> cpuBound() {
    if (onBothSides(trials -> runningShare(trials) >= MOST)) {
      return Reason.of(
          IoFinding.Cause.WORKLOAD_CPU_BOUND,
          "with its backends running %s of the time"
              .formatted(Figures.share(runningShare(without))));
    }
    return onBothSides(trials -> mean(trials, Metric.HOST_CPU_UTILIZATION) >= NEARLY_ALL)
        ? Reason.of(
            IoFinding.Cause.HOST_CPU_BOUND,
            "with its cores %s busy"
                .formatted(Figures.share(mean(without, Metric.HOST_CPU_UTILIZATION))))
        : Optional.empty();
  }

  /** Utilisation alone proves nothing on an SSD: a deeper queue must have brought no more bytes. */
  private Optional<Reason> saturated() {
    double depth = mean(with, Metric.DEVICE_QUEUE_DEPTH);
    return onBothSides(trials -> mean(trials, Metric.DEVICE_UTILIZATION) >= MOST)
            && depth >= 2
            && throughput(with) <= SAME_THROUGHPUT * throughput(without)
            && throughput(without) <= SAME_THROUGHPUT * throughput(with)
        ? Reason.of(
            IoFinding.Cause.DEVICE_SATURATED,
            "at about %s a second on both sides with %s requests queued"
                .formatted(Figures.bytes(throughput(with)), Figures.number(depth)))
        : Optional.empty();
  }

  private boolean onBothSides(Predicate<List<Trial>> condition) {
    return condition.test(without) && condition.test(with);
  }

  private static double runningShare(List<Trial> trials) {
    List<Wait> waits =
        trials.stream()
            .flatMap(trial -> trial.waits().stream())
            .filter(Wait::executesWorkload)
            .toList();
    return waits.stream().mapToLong(Wait::polls).sum() < LEAST_POLLS
        ? Double.NaN
        : waits.stream()
                .filter(wait -> wait.eventType().equals(Wait.CPU))
                .mapToDouble(Wait::waitMs)
                .sum()
            / waits.stream().mapToDouble(Wait::waitMs).sum();
  }

  /** Returns the device's bytes a second. A single query's counters cover all of its executions. */
  private static double throughput(List<Trial> trials) {
    double executions =
        Double.isNaN(mean(trials, Metric.TPS)) ? mean(trials, Metric.TRANSACTIONS) : 1;
    return 1000
        * mean(trials, Metric.DEVICE_READ_BYTES)
        / executions
        / mean(trials, Metric.ELAPSED_MS);
  }

  /**
   * Returns a metric's mean, or NaN if any trial lacks it. Every comparison with NaN is false, so
   * no claim can rest on it.
   */
  private static double mean(List<Trial> trials, Metric metric) {
    return trials.stream()
        .mapToDouble(trial -> TrialSet.value(trial, metric))
        .average()
        .orElse(Double.NaN);
  }
}
