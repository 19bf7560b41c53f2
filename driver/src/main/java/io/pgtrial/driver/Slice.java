package io.pgtrial.driver;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How much of a job one call measures.
 *
 * @param executions how often a job that is not timed executes
 * @param length how long a timed job starts new transactions; absent for all that is left of it
 */
public record Slice(int executions, @Nullable Duration length) {
  public static Slice whole(int executions) {
    return new Slice(executions, null);
  }
}
