package io.pgtrial.api.plan;

import io.pgtrial.api.Words;
import io.pgtrial.api.internal.SetupSessions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to build the data that a scenario runs on.
 *
 * @param from the dump or data directory to start from, by its name in the agent's config
 * @param setup statements, run in order and in autocommit; each {@code DISCARD ALL} begins a new
 *     session
 * @param afterPrepare statements whose effect the preparation would undo, such as dead rows
 * @param leastBytes about the size of its built-in tables; what other SQL makes cannot be known
 */
public record Dataset(
    @Nullable String from,
    List<String> setup,
    Prepare prepare,
    List<String> afterPrepare,
    Reset reset,
    long leastBytes) {
  public static final Dataset EMPTY =
      new Dataset(null, List.of(), Prepare.FREEZE, List.of(), Reset.ALWAYS, 0);

  /** Whether what a trial wrote is undone before the next. */
  public enum Reset {
    ALWAYS,
    NEVER;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }

  /** This dataset as a variant has it. */
  public Dataset on(Variant variant) {
    return new Dataset(
        from, SetupSessions.join(setup, variant.setup()), prepare, afterPrepare, reset, leastBytes);
  }
}
