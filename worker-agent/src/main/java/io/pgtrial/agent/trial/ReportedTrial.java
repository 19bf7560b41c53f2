package io.pgtrial.agent.trial;

import static java.util.Objects.requireNonNull;

import io.pgtrial.agent.driver.Driver;
import io.pgtrial.api.agent.TrialEnd;
import io.pgtrial.api.agent.TrialUpdate;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.document.Durations;
import io.pgtrial.driver.LoadFailure;
import io.pgtrial.plan.Variant;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A trial as a round sees it. It tells the listener of its start and its end. A phase that fails or
 * runs past the timeout ends the trial as failed, and later phases do nothing.
 */
final class ReportedTrial {
  private interface Phase {
    void run() throws IOException, SQLException, InterruptedException;
  }

  private final int number;
  private final TrialSetup setup;
  private final AnswerFindings findings;
  private final TrialProcedure procedure;
  private final Listener listener;
  private final TimeLimit timeLimit;
  private @Nullable TrialUpdate started;
  private @Nullable TrialEnd end;

  private final List<MeasuredSlice> turns = new ArrayList<>();

  ReportedTrial(
      int number, TrialSetup setup, AnswerFindings findings, Driver driver, Listener listener) {
    this.findings = findings;
    this.number = number;
    this.setup = setup;
    this.procedure = new TrialProcedure(number, setup, driver, listener);
    this.listener = listener;
    this.timeLimit = new TimeLimit(setup.scenario().timeout());
  }

  void open() throws InterruptedException {
    started = setup.entry().started(number, Instant.now());
    listener.trial(started);
    run(procedure::open);
  }

  boolean hasMoreToMeasure() {
    return end == null && !procedure.isMeasured();
  }

  void measure() throws InterruptedException {
    run(
        () -> {
          long start = System.nanoTime();
          procedure.measure();
          turns.add(
              new MeasuredSlice(
                  procedure.lastSlice(), Duration.ofNanos(System.nanoTime() - start)));
        });
  }

  /** Measures the trials that have opened, all together. If that fails, they all do. */
  static void measureInStep(List<ReportedTrial> trials, DoubleConsumer progress)
      throws InterruptedException {
    List<ReportedTrial> open = trials.stream().filter(trial -> trial.end == null).toList();
    if (open.isEmpty()) {
      return;
    }
    ReportedTrial first = open.getFirst();
    first.run(
        () ->
            TrialProcedure.measureInStep(
                open.stream().map(trial -> trial.procedure).toList(), progress));
    if (first.end != null) {
      String reason = String.valueOf(first.end.reason());
      open.stream().skip(1).forEach(trial -> trial.fail(new LoadFailure(reason), reason));
    }
  }

  TrialEnd close() throws InterruptedException {
    run(() -> end = procedure.close());
    listener.trial(
        requireNonNull(started).ended(findings.addTo(requireNonNull(end)), Instant.now()));
    return end;
  }

  Variant variant() {
    return setup.variant();
  }

  List<MeasuredSlice> turns() {
    return turns;
  }

  /** Stops the server of a trial that is still open, because the run is stopping. */
  void abandon() {
    if (end == null) {
      procedure.abandon(new InterruptedException());
    }
  }

  private void run(Phase phase) throws InterruptedException {
    if (end != null) {
      return;
    }
    try {
      timeLimit.run(
          () -> {
            phase.run();
            return phase;
          });
    } catch (TimeoutException _) {
      fail(
          new InterruptedException(),
          "it ran past the workload's timeout of "
              + Durations.format(requireNonNull(setup.scenario().timeout())));
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      fail(cause, AssignmentRunner.explain(cause));
    }
  }

  private void fail(Throwable failure, String reason) {
    try {
      procedure.abandon(failure);
      end = TrialEnd.unmeasured(TrialStatus.FAILED, reason);
    } catch (RuntimeException crash) {
      end = TrialEnd.unmeasured(TrialStatus.FAILED, AssignmentRunner.explain(crash));
    }
  }
}
