package io.pgtrial.api.run;

import io.pgtrial.api.Metrics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One script's or one query's share of a trial.
 *
 * @param query present for a query, and for the script of a {@code sql} workload whose answer was
 *     taken
 */
public record ScriptFigures(
    String name, Metrics metrics, List<StatementFigures> statements, @Nullable QueryOutcome query) {
  /**
   * One SQL statement, or one pipeline.
   *
   * @param executions the successful ones, which {@code meanMs} is taken over
   * @param failures serialization failures and deadlocks, whether or not a retry followed
   */
  public record StatementFigures(
      int line, String text, long executions, long failures, @Nullable Double meanMs) {}
}
