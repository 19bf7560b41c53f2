package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.internal.Lists;
import io.pgtrial.api.plan.Gate;
import io.pgtrial.api.report.Figures;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.LostTrials;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Sameness;
import io.pgtrial.service.comparisons.StatementTrials.Statement;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Judges a gate on statements or on answers. The errors are as in {@link GateJudge}. */
record StatementGate(
    Gate gate,
    StatementTrials trials,
    TrialSet baseline,
    TrialSet variant,
    double passError,
    double failError) {
  private static final List<Outcome> WORST_FIRST =
      List.of(Outcome.FAILED, Outcome.INCONCLUSIVE, Outcome.PASSED, Outcome.ERROR);

  static boolean judges(Gate gate) {
    return gate.statement() != null || gate.kind() == Gate.Kind.ANSWERS;
  }

  /**
   * A gate on every statement takes the result of the worst. A statement that works nowhere has
   * nothing to judge, and decides the result only if all are like it.
   */
  GateResult result() {
    List<Statement> covered =
        trials.statements().stream()
            .filter(
                each ->
                    gate.statement() == null
                        || List.of(Gate.EVERY_STATEMENT, each.name()).contains(gate.statement()))
            .toList();
    if (gate.kind() == Gate.Kind.ANSWERS) {
      return ofAnswers(covered);
    }
    return covered.stream()
        .map(statement -> ofOne(statement, covered.size()))
        .min(
            comparing((GateResult each) -> WORST_FIRST.indexOf(each.outcome()))
                .thenComparing(
                    each ->
                        requireNonNullElse(each.estimate(), Double.MAX_VALUE)
                            * (gate.kind() == Gate.Kind.MIN ? 1 : -1)))
        .orElseGet(() -> bare(Outcome.ERROR, null));
  }

  private GateResult ofOne(Statement statement, int among) {
    Answers answers = trials.answers(baseline, variant, statement);
    if (answers.isBroken()) {
      return bare(Outcome.FAILED, statement.name() + " is broken");
    }
    if (gate.kind() == Gate.Kind.MAX_REGRESSION && !answers.didTheSameWork()) {
      return bare(
          Outcome.INCONCLUSIVE,
          statement.name() + " failed with different values on the two sides");
    }
    // A count can be 0, which has no ratio, so 1 is added to each side.
    UnaryOperator<Metrics> positive =
        metrics ->
            gate.kind() == Gate.Kind.MAX_REGRESSION && !Metric.comparable().contains(gate.metric())
                ? metrics.with(gate.metric(), metrics.get(gate.metric()).map(count -> count + 1))
                : metrics;
    return new GateJudge(
            gate,
            trials.share(baseline, statement, positive),
            trials.share(variant, statement, positive),
            passError,
            failError / among)
        .result(Gate.EVERY_STATEMENT.equals(gate.statement()) ? statement.name() : null);
  }

  private GateResult ofAnswers(List<Statement> covered) {
    List<String> findings = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    int compared = 0;
    for (Statement statement : covered) {
      Answers answers = trials.answers(baseline, variant, statement);
      Optional<Sameness> sameness = answers.sameness();
      if (answers.isBroken() || sameness.equals(Optional.of(Sameness.DIFFERENT))) {
        findings.add(statement.name() + (answers.isBroken() ? " is broken" : " differs"));
      } else if (sameness.isPresent()) {
        compared++;
      } else if (answers.baseline().stream().anyMatch(outcome -> !outcome.answers().isEmpty())) {
        unknown.add(statement.name());
      }
    }
    if (!findings.isEmpty()) {
      return bare(Outcome.FAILED, Lists.inWords(findings));
    }
    if (!unknown.isEmpty()) {
      return bare(Outcome.INCONCLUSIVE, Lists.inWords(unknown) + " could not be compared");
    }
    return compared == 0
        ? bare(Outcome.ERROR, null)
        : bare(Outcome.PASSED, "no difference in " + Figures.count(compared, "statement"));
  }

  /** Makes a result without an estimate. As with any gate, it cannot pass if trials were lost. */
  private GateResult bare(Outcome outcome, @Nullable String detail) {
    LostTrials lost = new LostTrials(baseline.lost().size(), variant.lost().size());
    return new GateResult(
        variant.workload(),
        variant.scenario(),
        variant.host(),
        variant.variant(),
        baseline.variant(),
        gate.metric(),
        gate.kind(),
        gate.limit(),
        Pairing.of(baseline, variant).pairs().size(),
        null,
        null,
        null,
        null,
        null,
        outcome == Outcome.PASSED && lost.any() ? Outcome.INCONCLUSIVE : outcome,
        null,
        lost,
        gate.statement(),
        detail,
        variant.emulated());
  }
}
