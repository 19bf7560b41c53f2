package io.pgtrial.service.runs;

import static java.util.stream.Collectors.toSet;

import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.RunStatus;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.plan.OnInconclusive;
import io.pgtrial.report.Wording;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The status and outcome that a run ends with. */
record Conclusion(RunStatus status, Outcome outcome, @Nullable String reason) {

  /** Concludes a run that failed or was stopped. The result is empty for one that completed. */
  static Optional<Conclusion> ofEndings(List<Ending> endings, @Nullable StopCause stopCause) {
    for (Ending ending : endings) {
      if (ending.status() == Ending.Status.FAILED) {
        return Optional.of(new Conclusion(RunStatus.FAILED, Outcome.ERROR, ending.reason()));
      }
    }
    return Optional.ofNullable(stopCause)
        .filter(_ -> endings.stream().anyMatch(ending -> ending.status() == Ending.Status.STOPPED))
        .map(cause -> new Conclusion(cause.status, Outcome.ERROR, cause.reason));
  }

  /**
   * Concludes a run that completed, in the order of the exit codes: an error, then a failed gate,
   * then an inconclusive one. The harm that failed a gate may also have spoiled its variant's
   * trials, which is then no error.
   *
   * @param broken the variants on which a statement is broken
   */
  static Conclusion ofResults(
      List<Trial> trials,
      List<GateResult> gates,
      Set<VariantKey> broken,
      OnInconclusive onInconclusive) {
    Set<VariantKey> harmed =
        gates.stream()
            .filter(gate -> gate.outcome() == Outcome.FAILED)
            .map(GateResult::variantKey)
            .collect(toSet());
    Set<VariantKey> explained = harmed.stream().filter(broken::contains).collect(toSet());
    List<Trial> failed =
        trials.stream()
            .filter(trial -> trial.status() == TrialStatus.FAILED)
            .filter(trial -> !explained.contains(trial.variantKey()))
            .toList();
    if (!failed.isEmpty()) {
      return error(
          "%s of %s trials failed. The first, %s"
              .formatted(failed.size(), trials.size(), explain(failed.getFirst())));
    }
    if (harmed.isEmpty()
        && trials.stream().noneMatch(trial -> trial.status() == TrialStatus.VALID)) {
      return error(
          "no trial was valid"
              + (trials.isEmpty() ? "" : ". The first, " + explain(trials.getFirst())));
    }
    for (GateResult gate : gates) {
      if (gate.outcome() == Outcome.ERROR && !harmed.contains(gate.variantKey())) {
        return error("a gate has nothing valid to judge: " + Wording.subject(gate, true));
      }
    }
    boolean isOpen =
        gates.stream().anyMatch(gate -> gate.outcome() == Outcome.INCONCLUSIVE)
            && (onInconclusive == OnInconclusive.FAIL
                || gates.stream().anyMatch(GateResult::barsAPass));
    return new Conclusion(
        RunStatus.COMPLETED,
        !harmed.isEmpty() ? Outcome.FAILED : isOpen ? Outcome.INCONCLUSIVE : Outcome.PASSED,
        null);
  }

  private static Conclusion error(String reason) {
    return new Conclusion(RunStatus.COMPLETED, Outcome.ERROR, reason);
  }

  private static String explain(Trial trial) {
    return "%s on %s: %s".formatted(trial.scenarioKey().title(), trial.variant(), trial.reason());
  }
}
