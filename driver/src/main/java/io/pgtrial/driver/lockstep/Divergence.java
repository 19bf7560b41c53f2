package io.pgtrial.driver.lockstep;

import io.pgtrial.api.run.Replayed;
import io.pgtrial.driver.answers.Observed;
import io.pgtrial.driver.answers.Referee;
import io.pgtrial.traffic.trace.Step;
import io.pgtrial.traffic.trace.Trace;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts how far the baseline's replay strays from the log, and names the likely cause. */
final class Divergence {
  /** Below this share of the executions, errors are what concurrency leaves to chance. */
  private static final double WORTH_A_CAUSE = 0.005;

  private static final int FEWEST_SHAPES_FOR_A_CAUSE = 2;
  private static final double MOST_SHAPES_WITH_ROWS = 0.25;
  private static final Set<String> LOOKING_FOR_ROWS = Set.of("select", "update", "delete");

  private static final String MISFIT = "The dump does not fit the log: ";
  private static final String NO_ROWS =
      MISFIT + "most statements never found a row, so it seems to lack production's data.";

  private static final Map<String, String> CAUSES =
      Map.of(
          "23505",
          MISFIT
              + "it already has rows that the log inserts, so it seems to have been taken later. Turn logging on first, and then dump.",
          "23503",
          MISFIT
              + "it lacks rows that the log refers to, so it seems to have been taken well before the log began. Turn logging on first, and then dump.",
          "42P01",
          MISFIT
              + "it lacks tables that the log uses, so it may be of another database or release, or the sessions may have had a search_path that the log does not show.",
          "42703",
          MISFIT + "it lacks columns that the log uses, so it may be of another release.",
          "42883",
          MISFIT + "it lacks functions that the log calls.",
          "42501",
          "The sessions lack privileges that they had in production. Give the dump's roles with it; no stand-in has a superuser's powers.");

  private final Map<String, Long> errors = new HashMap<>();
  private final BitSet shapes = new BitSet();
  private final BitSet shapesWithRows = new BitSet();
  private long executions;
  private long diverged;
  private long writesOfNoRow;
  private @Nullable String first;

  /** Returns whether the step ended on the baseline as it did in production. */
  boolean add(Step step, Observed baseline) {
    boolean isAsLogged = Referee.isAsLogged(step, baseline);
    if (step.kind() == Step.Kind.WORK || (!isAsLogged && step.kind() == Step.Kind.COMMIT)) {
      executions++;
      writesOfNoRow += baseline.changedNoRow() ? 1 : 0;
      if (baseline.outcome().worked() && LOOKING_FOR_ROWS.contains(step.verb())) {
        shapes.set(step.shape());
        if (!baseline.foundNoRow()) {
          shapesWithRows.set(step.shape());
        }
      }
      if (!isAsLogged) {
        diverged++;
        first = first == null ? step.location() : first;
        errors.merge(baseline.outcome().sqlState(), 1L, Long::sum);
      }
    }
    return isAsLogged;
  }

  Replayed.Fidelity fidelity(Trace.Summary trace) {
    return new Replayed.Fidelity(
        executions,
        diverged,
        first,
        writesOfNoRow,
        cause().orElse(null),
        trace.snapshot(),
        trace.callsBeforeSnapshot(),
        trace.doubts());
  }

  /** Whether the dump seems to lack rows that production had, or to have others. */
  boolean dumpMisfits() {
    return cause().filter(cause -> cause.startsWith(MISFIT)).isPresent();
  }

  /** Shapes are counted and not executions, since a healthy application may poll an empty queue. */
  private Optional<String> cause() {
    boolean lacksRows =
        shapes.cardinality() >= FEWEST_SHAPES_FOR_A_CAUSE
            && shapesWithRows.cardinality() <= MOST_SHAPES_WITH_ROWS * shapes.cardinality();
    return errors.entrySet().stream()
        .filter(entry -> CAUSES.containsKey(entry.getKey()))
        .max(Map.Entry.comparingByValue())
        .filter(most -> most.getValue() > 1)
        .filter(most -> (double) most.getValue() >= WORTH_A_CAUSE * (double) executions)
        .map(most -> CAUSES.get(most.getKey()))
        .or(() -> Optional.of(NO_ROWS).filter(_ -> lacksRows));
  }
}
