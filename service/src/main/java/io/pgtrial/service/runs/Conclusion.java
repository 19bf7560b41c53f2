package io.pgtrial.service.runs;

import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.plan.Scenario;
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

  private static Conclusion error(String reason) {
    return new Conclusion(RunStatus.COMPLETED, Outcome.ERROR, reason);
  }

  private static String explain(Trial trial) {
    return "%s on %s: %s"
        .formatted(
            Scenario.title(trial.workload(), trial.scenario()), trial.variant(), trial.reason());
  }
}
