package io.pgtrial.service.notes;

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
    if (gates.stream().anyMatch(GateResult::lacksReference)) {
      notes.add(
          "A series starts afresh on another host. Of its points, a gate counts only those with the gate's labels that measured the same workload, settings and major version.");
    }
    onJoiningHistory(run, gates).ifPresent(notes::add);
    return notes;
  }

  /** Says how a run that is past the limit of a gate against history becomes the new normal. */
  public static Optional<String> onJoiningHistory(Run run, List<GateResult> gates) {
    return !run.excluded() && gates.stream().anyMatch(GateNotes::holdsItsPoint)
        ? Optional.of(
            "Later runs are judged against this one only once someone accepts it as the new normal: pgtrial accept "
                + run.id())
        : Optional.empty();
  }

  private static boolean holdsItsPoint(GateResult gate) {
    return gate.isAgainstHistory()
        && !gate.lostAny()
        && gate.estimate() != null
        && gate.estimate() > gate.rule().limit();
  }
}
