package io.pgtrial.driver;

import static java.util.Objects.requireNonNull;

import io.pgtrial.api.Latencies;
import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.sql.Command;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/** The counts and times of one script. Clients write to it concurrently. */
final class ScriptTally {
  /** One SQL statement. A pipeline counts at its last statement. */
  static final class StatementTally {
    private final Command.Sql sql;
    private final LongAdder executions = new LongAdder();
    private final LongAdder nanos = new LongAdder();
    private final LongAdder failures = new LongAdder();

    private StatementTally(Command.Sql sql) {
      this.sql = sql;
    }

    void succeeded(long elapsedNanos) {
      executions.increment();
      nanos.add(elapsedNanos);
    }

    void failed() {
      failures.increment();
    }

    private ScriptFigures.StatementFigures figures() {
      long count = executions.sum();
      String text = sql.text().strip();
      return new ScriptFigures.StatementFigures(
          sql.line(),
          text.codePointCount(0, text.length()) > QUOTED_LENGTH
              ? text.substring(0, text.offsetByCodePoints(0, QUOTED_LENGTH)) + "..."
              : text,
          count,
          failures.sum(),
          count == 0 ? null : Latencies.millis((double) nanos.sum() / (double) count));
    }
  }

  private static final int QUOTED_LENGTH = 200;

  final ConcurrentTimes latencies;

  private final String name;
  private final List<StatementTally> statements;
  private final Map<Metric, LongAdder> counts = new EnumMap<>(Metric.class);

  /** A tally that reports the given counts, beside its transactions and their latencies. */
  ScriptTally(String name, List<Command.Sql> statements, Set<Metric> counted, int stripes) {
    this.name = name;
    this.statements = statements.stream().map(StatementTally::new).toList();
    this.latencies = new ConcurrentTimes(stripes);
    counted.forEach(metric -> counts.put(metric, new LongAdder()));
  }

  StatementTally statement(int index) {
    return statements.get(index);
  }

  void count(Metric metric) {
    requireNonNull(counts.get(metric)).increment();
  }

  long total(Metric metric) {
    return requireNonNull(counts.get(metric)).sum();
  }

  ScriptFigures figures() {
    Metrics metrics = Metrics.NONE.with(Metric.TRANSACTIONS, latencies.total().getTotalCount());
    for (Metric metric : counts.keySet()) {
      metrics = metrics.with(metric, total(metric));
    }
    return new ScriptFigures(
        name,
        metrics.with(Latencies.summarize(latencies.total())),
        statements.stream().map(StatementTally::figures).toList(),
        null);
  }
}
