package io.pgtrial.agent.trial;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How the trials of a scenario's round are measured. */
sealed interface Pace {
  /**
   * The trials run one after the other, each in one piece.
   *
   * @param why the reason, if {@code interleave: auto} chose this
   */
  record Whole(@Nullable String why) implements Pace {}

  /**
   * The trials are open together, and take turns slice by slice.
   *
   * @param length of a slice's measured part; absent for a single query, whose slice is one
   *     execution
   * @param burnIn of the unmeasured load before it; a single query executes once unless this is
   *     zero
   */
  record Sliced(@Nullable Duration length, Duration burnIn) implements Pace {}

  /** The trials are open together, and each execution goes to all of them in turn. */
  record InStep() implements Pace {}
}
