package io.pgtrial.service.notes;

import io.pgtrial.api.plan.Against;
import io.pgtrial.api.plan.Gate;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says what a run's gates leave open, and what to do about it. */
public final class GateNotes {
  private GateNotes() {}

  static List<String> on(Run run, List<GateResult> gates) {
    List<String> notes = new ArrayList<>();
    if (run.outcome() == Outcome.PASSED
        && gates.stream().anyMatch(gate -> gate.outcome() == Outcome.INCONCLUSIVE)) {
      notes.add(
          "A gate is inconclusive, so its limit may be exceeded. The run passed only because its plan has on_inconclusive: pass.");
    }
    if (gates.stream()
        .anyMatch(gate -> isAgainstHistory(gate) && gate.observations() < Against.FEWEST_POINTS)) {
      notes.add(
          "A series starts afresh on another host or with another dataset version. A dump gets another version whenever its file changes, unless the agent's config gives it one.");
    }
    onJoiningHistory(run, gates).ifPresent(notes::add);
    return notes;
  }

  /** Warns that a run which failed against its history lowers the bar for the runs after it. */
  public static Optional<String> onJoiningHistory(Run run, List<GateResult> gates) {
    return !run.excluded()
            && gates.stream()
                .anyMatch(
                    gate ->
                        isAgainstHistory(gate)
                            && gate.outcome() == Outcome.FAILED
                            && !gate.lostAny())
        ? Optional.of(
            "This run is now part of the history, so the same result may not fail again. Unless it is the new normal, exclude it: pgtrial annotate %s --exclude"
                .formatted(run.id()))
        : Optional.empty();
  }

  private static boolean isAgainstHistory(GateResult gate) {
    return gate.kind() == Gate.Kind.MAX_REGRESSION && gate.baseline() == null;
  }
}
