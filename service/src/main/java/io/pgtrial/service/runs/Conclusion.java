package io.pgtrial.service.runs;

import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.plan.OnInconclusive;
import io.pgtrial.api.report.Wording;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The status and outcome that a run ends with. */
record Conclusion(RunStatus status, Outcome outcome, @Nullable String reason) {

  static Conclusion of(List<Ending> endings, @Nullable StopCause stopCause, List<Trial> trials) {
    for (Ending ending : endings) {
      if (ending.status() == Ending.Status.FAILED) {
        return new Conclusion(RunStatus.FAILED, Outcome.ERROR, ending.reason());
      }
    }
    if (stopCause != null
        && endings.stream().anyMatch(ending -> ending.status() == Ending.Status.STOPPED)) {
      return new Conclusion(stopCause.status, Outcome.ERROR, stopCause.reason);
    }
    List<Trial> failed =
        trials.stream().filter(trial -> trial.status() == TrialStatus.FAILED).toList();
    if (!failed.isEmpty()) {
      return error(
          "%s of %s trials failed. The first, %s"
              .formatted(failed.size(), trials.size(), explain(failed.getFirst())));
    }
    if (trials.stream().noneMatch(trial -> trial.status() == TrialStatus.VALID)) {
      return error(
          "no trial was valid"
              + (trials.isEmpty() ? "" : ". The first, " + explain(trials.getFirst())));
    }
    return new Conclusion(RunStatus.COMPLETED, Outcome.PASSED, null);
  }

  /**
   * Applies the gates, in the order of the exit codes: an error, then a failed gate, then an
   * inconclusive one.
   */
  Conclusion judgedBy(List<GateResult> gates, OnInconclusive onInconclusive) {
    if (outcome != Outcome.PASSED) {
      return this;
    }
    for (GateResult gate : gates) {
      if (gate.outcome() == Outcome.ERROR) {
        return error("a gate has nothing valid to judge: " + Wording.subject(gate, true));
      }
    }
    List<Outcome> outcomes = gates.stream().map(GateResult::outcome).toList();
    if (outcomes.contains(Outcome.FAILED)) {
      return new Conclusion(status, Outcome.FAILED, null);
    }
    // The plan's on_inconclusive applies to noise, but not to lost trials or a missing reference.
    return outcomes.contains(Outcome.INCONCLUSIVE)
            && (onInconclusive == OnInconclusive.FAIL
                || gates.stream().anyMatch(gate -> gate.lostAny() || gate.lacksReference()))
        ? new Conclusion(status, Outcome.INCONCLUSIVE, null)
        : this;
  }

  private static Conclusion error(String reason) {
    return new Conclusion(RunStatus.COMPLETED, Outcome.ERROR, reason);
  }

  private static String explain(Trial trial) {
    return "%s on %s: %s".formatted(trial.scenarioKey().title(), trial.variant(), trial.reason());
  }
}
