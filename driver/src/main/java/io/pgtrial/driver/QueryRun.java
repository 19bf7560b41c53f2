package io.pgtrial.driver;

import io.pgtrial.api.Json;
import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.document.Durations;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.plan.Job;
import io.pgtrial.api.plan.Query;
import io.pgtrial.api.run.Digest;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.script.Command;
import io.pgtrial.api.script.SqlScanner;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.jdbc.RowDigest;
import io.pgtrial.driver.jdbc.Wire;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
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

  /**
   * A read-only query that takes longer than this is answered only once in a trial. Other rounds
   * show whether it is stable.
   */
  private static final long LONGEST_NANOS_TO_ANSWER_TWICE = TimeUnit.MILLISECONDS.toNanos(200);

  private static final String CANCELLED = "57014";
  private static final Pattern SERVER_IS_GONE = Pattern.compile("null|(08|57P).*");
  private static final Set<String> CONTENTION = Set.of("40001", "40P01");
  private static final int MAX_ERROR = 500;
  private static final int MAX_PLAN = 6000;

  /**
   * The query with one list of values.
   *
   * @param opening begins the transaction, and holds the query's leading SET statements
   * @param explainable whether the body is one statement that has a plan
   */
  private record Execution(int position, String opening, String body, boolean explainable) {}

  private interface Work {
    void on(Execution execution) throws SQLException;
  }

  final Query query;
  private final Duration timeout;
  private final int mostPasses;
  private final List<Execution> working = new CopyOnWriteArrayList<>();
  private final Set<Integer> failedValues = new ConcurrentSkipListSet<>();
  private final AtomicReference<@Nullable String> error = new AtomicReference<>();
  private final List<Digest> answers = new ArrayList<>();
  private final LongAdder executions = new LongAdder();
  private final LongAdder nanos = new LongAdder();
  private Metrics metrics = Metrics.NONE;
  private @Nullable String plan;
  private boolean writes;

  QueryRun(Query query, Job.Queries job, Wire quoting) throws SQLException {
    this.query = query;
    this.timeout = job.statementTimeout();
    this.mostPasses = job.cold() ? 1 : MOST_PASSES;
    for (List<@Nullable String> values : query.values()) {
      List<String> literals = new ArrayList<>();
      for (String value : values) {
        literals.add(quoting.literal(value));
      }
      List<String> statements =
          SqlScanner.split(query.render(number -> literals.get(number - 1))).stream()
              .map(Command.Sql::text)
              .toList();
      List<String> sets =
          statements.stream()
              .takeWhile(
                  statement -> SqlScanner.tokens(statement).getFirst().equalsIgnoreCase("set"))
              .toList();
      List<String> body = statements.subList(sets.size(), statements.size());
      working.add(
          new Execution(
              working.size() + 1,
              "BEGIN; SET LOCAL statement_timeout = "
                  + Math.clamp(timeout.toMillis(), 1, Integer.MAX_VALUE)
                  + "; "
                  + String.join("\n", sets),
              String.join("\n", body),
              body.size() == 1 && QueryPlans.isExplainable(body.getFirst())));
    }
  }

  /** Takes the query's answer, plan and counts, which also warms it up. None of that is timed. */
  void inspect(Wire wire, boolean keepsRows) {
    long start = System.nanoTime();
    answer(wire, keepsRows);
    if (writes || System.nanoTime() - start < LONGEST_NANOS_TO_ANSWER_TWICE) {
      answer(wire, false);
    }
    working.stream()
        .filter(Execution::explainable)
        .findFirst()
        .ifPresent(first -> attempt(wire, first, execution -> explain(wire, execution.body())));
  }

  /** Finds the mean, over the lists of values, of each one's median time. */
  void measure(Wire wire, LongConsumer eachExecution) {
    Map<Integer, List<Long>> times = new HashMap<>();
    for (int pass = 0;
        !working.isEmpty()
            && (writes
                ? pass < PASSES_OF_A_WRITER
                : pass < mostPasses && nanos.sum() < ENOUGH_NANOS);
        pass++) {
      for (Execution execution : working) {
        time(
            wire,
            execution,
            took -> {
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
   * Executes the query with one of its lists of values, as part of a mix. Any client's thread may
   * call this.
   */
  void executeOnce(Wire wire, Prng random, boolean counts, LongConsumer took) {
    Object[] choices = working.toArray();
    if (choices.length > 0) {
      time(
          wire,
          (Execution) choices[(int) random.upTo(choices.length - 1)],
          elapsed -> {
            if (counts) {
              count(elapsed);
            }
            took.accept(elapsed);
          });
    }
  }

  boolean works() {
    return !working.isEmpty();
  }

  ScriptFigures figures() {
    long count = executions.sum();
    Metrics all =
        metrics
            .with(Metric.TRANSACTIONS, count)
            .with(
                Metric.LATENCY_MEAN_MS,
                Optional.of(Latencies.millis((double) nanos.sum() / (double) count))
                    .filter(_ -> count > 0));
    return new ScriptFigures(
        query.name(),
        all,
        List.of(),
        new QueryOutcome(plan, answers, error.get(), List.copyOf(failedValues), null, null));
  }

  private void answer(Wire wire, boolean keepsRows) {
    RowDigest digest = new RowDigest(keepsRows);
    for (Execution each : working) {
      digest.label(query.values().size() == 1 ? "" : "values " + each.position() + ": ");
      attempt(
          wire,
          each,
          execution -> {
            wire.digest(execution.body(), digest);
            writes |=
                wire.column("SELECT pg_catalog.pg_current_xact_id_if_assigned() IS NOT NULL")
                    .equals(List.of("t"));
          });
    }
    if (works()) {
      answers.add(digest.result());
    }
  }

  private void explain(Wire wire, String statement) throws SQLException {
    List<String> lines = wire.column("EXPLAIN (COSTS OFF) " + statement);
    String json = wire.column(PlanCounts.EXPLAIN + statement).getFirst();
    JsonNode root = Json.MAPPER.readTree(json).at("/0/Plan");
    metrics = metrics.with(PlanCounts.sum(wire, List.of(root)));
    plan =
        Texts.cut(
            String.join(
                "\n",
                Stream.concat(lines.stream(), IndexWork.lines(wire, lines, root).stream())
                    .toList()),
            MAX_PLAN);
  }

  private void time(Wire wire, Execution each, LongConsumer took) {
    attempt(
        wire,
        each,
        execution -> {
          long start = System.nanoTime();
          wire.execute(execution.body());
          took.accept(System.nanoTime() - start);
        });
  }

  private void count(long elapsedNanos) {
    executions.increment();
    nanos.add(elapsedNanos);
  }

  /**
   * Runs the work. An error drops that list of values from the trial. A timeout drops the whole
   * query, so that it is waited for only once.
   */
  private void attempt(Wire wire, Execution execution, Work work) {
    if (failedValues.contains(execution.position())) {
      return;
    }
    try {
      try {
        wire.execute(execution.opening());
        work.on(execution);
      } catch (SQLException e) {
        if (CONTENTION.contains(String.valueOf(e.getSQLState()))) {
          // The clients of a mix share their values, so a conflict between them is not the query's
          // fault.
          wire.execute("ROLLBACK");
          return;
        }
        if (SERVER_IS_GONE.matcher(String.valueOf(e.getSQLState())).matches()) {
          throw e;
        }
        boolean timedOut = CANCELLED.equals(e.getSQLState());
        error.compareAndSet(
            null,
            timedOut
                ? "it ran past the statement_timeout of " + Durations.format(timeout)
                : Texts.cut(
                    String.valueOf(e.getMessage()).replaceAll("\n\\s*Position: \\d+|^ERROR: ", ""),
                    MAX_ERROR));
        List<Execution> failed = timedOut ? List.copyOf(working) : List.of(execution);
        failed.forEach(each -> failedValues.add(each.position()));
        working.removeAll(failed);
      }
      wire.execute("ROLLBACK");
    } catch (SQLException e) {
      throw new LoadFailure(query.name(), e);
    }
  }
}
