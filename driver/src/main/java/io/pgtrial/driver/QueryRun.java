package io.pgtrial.driver;

import io.pgtrial.api.Json;
import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.internal.PlanText;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.driver.jdbc.Errors;
import io.pgtrial.driver.answers.Execution;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Query;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One query in one trial: its statements with their values, what became of them, and how long they
 * took.
 */
final class QueryRun {
  /**
   * A fast query is repeated until it has taken this long, so that the clock and one slow execution
   * matter little.
   */
  private static final long ENOUGH_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  private static final int MOST_PASSES = 200;

  /** A rollback leaves dead rows behind, so every variant must write equally often. */
  private static final int PASSES_OF_A_WRITER = 5;

  private static final int MAX_PLAN = 6000;

  /** One execution in a mix: how long it took, and the SQLSTATE that it failed with, if any. */
  record Attempt(long nanos, @Nullable String sqlState) {
    private static final String LOCK_TIMEOUT = "55P03";

    boolean timedOut() {
      return Errors.TIMED_OUT.equals(sqlState) || LOCK_TIMEOUT.equals(sqlState);
    }
  }

  private interface Work {
    void run() throws SQLException;
  }

  final Query query;
  private final Duration timeout;
  private final int mostPasses;
  private final List<Execution> working;

  /** The lists of values that were taken out of the trial. None is, while a mix is running. */
  private final Set<Integer> failedValues = new TreeSet<>();

  private final AtomicReference<@Nullable String> error = new AtomicReference<>();
  private final LongAdder executions = new LongAdder();
  private final LongAdder failures = new LongAdder();
  private final LongAdder nanos = new LongAdder();
  private Metrics metrics = Metrics.NONE;
  private @Nullable String plan;
  private boolean writes;

  QueryRun(Query query, Duration timeout, boolean cold, Wire quoting) throws SQLException {
    this.query = query;
    this.timeout = timeout;
    this.mostPasses = cold ? 1 : MOST_PASSES;
    this.working = new CopyOnWriteArrayList<>(Execution.of(query, quoting));
  }

  /**
   * Finds out whether the query works and whether it writes, and takes its plan and its counts.
   * That also warms it up. None of it is timed.
   */
  void inspect(Wire wire) {
    for (Execution execution : working) {
      runOrDrop(
          wire,
          execution,
          () -> {
            wire.execute(String.join("\n", execution.body()));
            wire.execute(Execution.FIRE_DEFERRED);
            writes |=
                wire.column("SELECT pg_catalog.pg_current_xact_id_if_assigned() IS NOT NULL")
                    .equals(List.of("t"));
          });
    }
    List<Metrics> counts = new ArrayList<>();
    for (Execution execution : working) {
      if (execution.body().size() == 1 && QueryPlans.isExplainable(execution.body().getFirst())) {
        runOrDrop(wire, execution, () -> counts.add(explain(wire, execution.body().getFirst())));
      }
    }
    metrics = metrics.with(PlanCounts.mean(counts));
  }

  /** Finds the mean, over the lists of values, of each one's median time. */
  void measure(Wire wire, LongConsumer eachExecution) {
    Map<Integer, List<Long>> times = new HashMap<>();
    for (int pass = 0;
        works()
            && (writes
                ? pass < PASSES_OF_A_WRITER
                : pass < mostPasses && nanos.sum() < ENOUGH_NANOS);
        pass++) {
      for (Execution execution : working) {
        String sql = timedSql(execution);
        runOrDrop(
            wire,
            execution,
            () -> {
              long start = System.nanoTime();
              wire.execute(sql);
              long took = System.nanoTime() - start;
              count(took);
              times.computeIfAbsent(execution.position(), _ -> new ArrayList<>()).add(took);
              eachExecution.accept(took);
            });
      }
    }
    times.keySet().removeAll(failedValues);
    times.values().stream()
        .mapToDouble(Tally::medianMillis)
        .average()
        .ifPresent(millis -> metrics = metrics.with(Metric.ELAPSED_MS, millis));
  }

  /**
   * Executes the query with one of its lists of values, as part of a mix. A list that fails stays
   * in the mix, as it would in the application. Any client's thread may call this.
   */
  Attempt executeOnce(Wire wire, Prng random, boolean counts) {
    Execution execution = working.get((int) random.upTo(working.size() - 1));
    String sql = timedSql(execution);
    long[] took = new long[1];
    String sqlState =
        run(
            wire,
            execution,
            () -> {
              long start = System.nanoTime();
              try {
                wire.execute(sql);
              } finally {
                took[0] = System.nanoTime() - start;
              }
            });
    if (counts && sqlState == null) {
      count(took[0]);
    } else if (counts) {
      failures.increment();
    }
    return new Attempt(took[0], sqlState);
  }

  /** Whether a server with a JIT would have compiled the query, which this one could not. */
  boolean wouldBeCompiled() {
    return plan != null && plan.contains(PlanText.NOT_COMPILED);
  }

  boolean works() {
    return !working.isEmpty();
  }

  /** Counts the lists of values that were taken out. Each is one failed transaction. */
  int dropped() {
    return failedValues.size();
  }

  ScriptFigures figures() {
    long count = executions.sum();
    Metrics all =
        metrics
            .with(Metric.TRANSACTIONS, count)
            .with(Metric.FAILED_TRANSACTIONS, failures.sum() + dropped())
            .with(
                Metric.LATENCY_MEAN_MS,
                Optional.of(Latencies.millis((double) nanos.sum() / (double) count))
                    .filter(_ -> count > 0));
    return new ScriptFigures(
        query.name(),
        all,
        List.of(),
        new QueryOutcome(plan, List.of(), error.get(), List.copyOf(failedValues), writes, null));
  }

  /** A write's time includes its deferred constraints and triggers. */
  private String timedSql(Execution execution) {
    return String.join("\n", execution.body()) + (writes ? "\n; " + Execution.FIRE_DEFERRED : "");
  }

  /** Returns the counts of one execution, and keeps its plan if it is the first. */
  private Metrics explain(Wire wire, String statement) throws SQLException {
    List<String> lines = plan == null ? wire.column("EXPLAIN (COSTS OFF) " + statement) : List.of();
    String json = wire.column(PlanCounts.EXPLAIN + statement).getFirst();
    JsonNode root = Json.MAPPER.readTree(json).at("/0/Plan");
    if (plan == null) {
      plan =
          Texts.cut(
              MissingJit.mark(wire, statement)
                  + String.join(
                      "\n",
                      Stream.concat(lines.stream(), IndexWork.lines(wire, lines, root).stream())
                          .toList()),
              MAX_PLAN);
    }
    return PlanCounts.sum(wire, List.of(root));
  }

  private void count(long elapsedNanos) {
    executions.increment();
    nanos.add(elapsedNanos);
  }

  /**
   * Runs the work. An error drops that list of values from the trial. A timeout drops the whole
   * query, so that it is waited for only once.
   */
  private void runOrDrop(Wire wire, Execution execution, Work work) {
    String sqlState =
        failedValues.contains(execution.position()) ? null : run(wire, execution, work);
    if (sqlState != null) {
      List<Execution> failed =
          sqlState.equals(Errors.TIMED_OUT) ? List.copyOf(working) : List.of(execution);
      failed.forEach(each -> failedValues.add(each.position()));
      working.removeAll(failed);
    }
  }

  /** Runs the work in a transaction that is rolled back, and returns the SQLSTATE if it fails. */
  private @Nullable String run(Wire wire, Execution execution, Work work) {
    String sqlState = null;
    try {
      try {
        wire.execute(execution.opening(timeout));
        work.run();
      } catch (SQLException e) {
        if (Errors.isLossOfServer(e)) {
          throw e;
        }
        sqlState = e.getSQLState();
        error.compareAndSet(null, Errors.describe(e, timeout));
      }
      wire.execute("ROLLBACK");
    } catch (SQLException e) {
      throw new LoadFailure(query.name(), e);
    }
    return sqlState;
  }
}
