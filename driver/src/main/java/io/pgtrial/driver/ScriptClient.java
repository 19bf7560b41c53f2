package io.pgtrial.driver;

import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Metric;
import io.pgtrial.driver.evaluation.EvaluationError;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.evaluation.Scope;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Scripts;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A client that picks a script, waits for its scheduled time, executes it and records it, until the
 * phase is over.
 */
final class ScriptClient {

  private final int number;
  private final Wire wire;
  private final Prng random;
  private final Prng randomAtFirstTry = new Prng(0);
  private final Prng chooser;
  private final ScriptRunner[] runners;
  private final long[] cumulativeWeights;
  private final int maxTries;
  private final long latencyLimitNanos;

  ScriptClient(
      int number, Scripts job, List<ParsedScript> scripts, Scope scope, Prng chooser, Wire wire)
      throws SQLException {
    this.number = number;
    this.wire = wire;
    this.random = scope.random();
    this.chooser = chooser;
    this.maxTries = job.maxTries() == 0 ? Integer.MAX_VALUE : job.maxTries();
    this.latencyLimitNanos =
        job.latencyLimit() == null ? Long.MAX_VALUE : job.latencyLimit().toNanos();
    this.runners = new ScriptRunner[scripts.size()];
    for (int index = 0; index < runners.length; index++) {
      runners[index] = new ScriptRunner(index, scripts.get(index), scope, wire, job.protocol());
    }
    this.cumulativeWeights = scripts.stream().mapToLong(ParsedScript::weight).toArray();
    Arrays.parallelPrefix(cumulativeWeights, Long::sum);
  }

  Wire wire() {
    return wire;
  }

  SqlStep statement(int script, int index) {
    return runners[script].statements().get(index);
  }

  void run(Phase phase) throws InterruptedException {
    long first = phase.now();
    long now = first;
    long quota = phase.budget.transactionsLeft(number);
    long done = 0;
    double early = 0;
    for (; done < quota && !phase.isOver(now); done++) {
      int script = choose();
      long scheduled = now;
      if (phase.arrivals != null) {
        scheduled = phase.arrivals.take();
        if (phase.isOver(scheduled)) {
          break;
        }
        now = phase.sleepUntil(scheduled);
        if (now - scheduled > latencyLimitNanos) {
          phase.tally.script(script).count(Metric.SKIPPED_TRANSACTIONS);
          phase.tally.gaveUpAfter(now - scheduled);
          continue;
        }
      }
      long begin = now;
      now = transact(script, scheduled, begin, phase);
      if (begin < phase.middleNanos) {
        early += Math.min(1, (double) (phase.middleNanos - begin) / (double) (now - begin));
      }
    }
    phase.worked(first, now);
    phase.ended(number, done, early);
  }

  /** Executes one transaction, and returns the time at which it succeeded or failed. */
  private long transact(int script, long scheduled, long begin, Phase phase)
      throws InterruptedException {
    ScriptTally tally = phase.tally.script(script);
    randomAtFirstTry.copy(random);
    for (int tries = 1; ; tries++) {
      Metric failure = attempt(runners[script], phase);
      long end = phase.now();
      boolean late = end - scheduled > latencyLimitNanos;
      if (failure == null) {
        phase.tally.succeeded(number, script, scheduled, begin, end);
        if (late) {
          tally.count(Metric.LATE_TRANSACTIONS);
        }
        return end;
      }
      if (tries >= maxTries || late || phase.isJobOver(end)) {
        tally.count(Metric.FAILED_TRANSACTIONS);
        tally.count(failure);
        phase.tally.gaveUpAfter(end - scheduled);
        return end;
      }
      if (tries == 1) {
        tally.count(Metric.RETRIED_TRANSACTIONS);
      }
      tally.count(Metric.RETRIES);
      random.copy(randomAtFirstTry);
    }
  }

  /**
   * Makes one try. Returns null after a success, or the kind of failure if another try could
   * succeed.
   */
  private @Nullable Metric attempt(ScriptRunner runner, Phase phase) throws InterruptedException {
    try {
      try {
        runner.run(phase);
        return null;
      } catch (SQLException e) {
        Metric failure = Tally.CONFLICTS.get(requireNonNullElse(e.getSQLState(), ""));
        if (failure == null) {
          throw e;
        }
        if (wire.inTransaction()) {
          wire.execute("ROLLBACK");
        }
        return failure;
      }
    } catch (SQLException | EvaluationError e) {
      throw new LoadFailure(runner.place(), e);
    }
  }

  private int choose() {
    if (runners.length == 1) {
      return 0;
    }
    long point = chooser.upTo(cumulativeWeights[runners.length - 1] - 1);
    int script = 0;
    while (point >= cumulativeWeights[script]) {
      script++;
    }
    return script;
  }
}
