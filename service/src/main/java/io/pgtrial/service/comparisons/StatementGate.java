package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.LostTrials;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.plan.Gate;
import io.pgtrial.report.Figures;
import io.pgtrial.service.results.TrialSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a gate on statements or on answers. */
final class StatementGate {
  private static final List<Outcome> WORST_FIRST =
      List.of(Outcome.FAILED, Outcome.INCONCLUSIVE, Outcome.PASSED);

  private final Gate gate;
  private final WorkloadEvidence evidence;

  /** The statements that the gate has a figure for, each with its judge. */
  private final Map<StatementEvidence, GateJudge> judges = new LinkedHashMap<>();

  /**
   * Prepares the judges. The errors are as in {@link GateJudge}, and {@code failError} is for each
   * statement.
   */
  StatementGate(
      Gate gate,
      StatementTrials trials,
      WorkloadEvidence evidence,
      double passError,
      double failError) {
    this.gate = gate;
    this.evidence = evidence;
    for (StatementEvidence each : evidence.statements()) {
      if (gate.kind() != GateKind.ANSWERS
          && gate.covers(each.statement.name())
          && (gate.kind().limit() == GateKind.Limit.VALUE || each.hasComparableTimes())) {
        GateJudge judge =
            new GateJudge(
                gate,
                trials.share(evidence.baseline(), each.statement),
                trials.share(evidence.variant(), each.statement),
                passError,
                failError);
        if (judge.outcomeOnKeptTrials() != Outcome.ERROR) {
          judges.put(each, judge);
        }
      }
    }
  }

  static boolean judges(Gate gate) {
    return gate.statement() != null || gate.kind() == GateKind.ANSWERS;
  }

  /** A gate on every statement takes the result of the worst. */
  GateResult result() {
    return evidence.hold(
        gate, gate.kind() == GateKind.ANSWERS ? ofAnswers() : ofWorst(), judges::containsKey);
  }

  /** Names the statements that more rounds could settle. */
  Stream<String> inDoubt() {
    return judges.entrySet().stream()
        .filter(entry -> entry.getValue().outcomeOnKeptTrials() == Outcome.INCONCLUSIVE)
        .map(entry -> entry.getKey().statement.name());
  }

  private GateResult ofWorst() {
    boolean namesIt = Gate.EVERY_STATEMENT.equals(gate.statement());
    return judges.entrySet().stream()
        .map(entry -> entry.getValue().result(namesIt ? entry.getKey().statement.name() : null))
        .min(
            comparing((GateResult each) -> WORST_FIRST.indexOf(each.outcome()))
                .thenComparing(
                    each ->
                        requireNonNullElse(each.estimate(), Double.MAX_VALUE)
                            * (gate.kind() == GateKind.MIN ? 1 : -1)))
        .orElseGet(() -> bare(hasValidTrials() ? Outcome.INCONCLUSIVE : Outcome.ERROR, null));
  }

  /**
   * The gate passes unless {@link WorkloadEvidence#hold} finds a difference or a lack of evidence.
   */
  private GateResult ofAnswers() {
    List<StatementEvidence> compared =
        evidence.statements().stream()
            .filter(each -> gate.covers(each.statement.name()) && each.comparedCalls().judged() > 0)
            .toList();
    long accepted = compared.stream().filter(StatementEvidence::behavesDifferently).count();
    return compared.isEmpty() && !hasValidTrials()
        ? bare(Outcome.ERROR, null)
        : bare(
            Outcome.PASSED,
            "no difference in "
                + Figures.count(compared.size() - accepted, "statement")
                + (accepted == 0 ? "" : ", and " + accepted + " accepted"));
  }

  private boolean hasValidTrials() {
    return !evidence.variant().valid().isEmpty();
  }

  /** Makes a result without an estimate. As with any gate, it cannot pass if trials were lost. */
  private GateResult bare(Outcome outcome, @Nullable String detail) {
    TrialSet baseline = evidence.baseline();
    TrialSet variant = evidence.variant();
    LostTrials lost = new LostTrials(baseline.lost().size(), variant.lost().size());
    return new GateResult(
        variant.variantKey(),
        gate.rule(baseline.variant()),
        Pairing.of(baseline, variant).pairs().size(),
        GateResult.Estimates.NONE,
        outcome == Outcome.PASSED && lost.any() ? Outcome.INCONCLUSIVE : outcome,
        new GateResult.Grounds(lost, detail, null, null),
        variant.emulated());
  }
}
