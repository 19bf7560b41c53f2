package io.pgtrial.api.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the migration of {@code during} did in one trial.
 *
 * @param command its name in the agent's config; absent if the migration is SQL
 * @param statements grouped by their shape, in the order in which they first ran
 * @param statementsLeftOut how many further shapes there were, which mattered least
 * @param changed whether the schema or a row was different afterwards; absent on a target
 */
public record Migrated(
    @Nullable String command,
    List<MigrationStatement> statements,
    int statementsLeftOut,
    @Nullable Boolean changed) {
  /** Whether the database is known to have been the same afterwards. */
  public boolean changedNothing() {
    return Boolean.FALSE.equals(changed);
  }

  /** Returns the longest that any of its locks would hold up one of a log's transactions. */
  public double worstWaitMs() {
    return statements.stream()
        .flatMap(statement -> statement.locks().stream())
        .mapToDouble(MigrationLock::worstWaitMs)
        .max()
        .orElse(0);
  }
}
