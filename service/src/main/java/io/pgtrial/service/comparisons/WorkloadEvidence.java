package io.pgtrial.service.comparisons;

import io.pgtrial.api.internal.Lists;
import io.pgtrial.api.run.Coverage;
import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.LeftOut;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Replayed;
import io.pgtrial.plan.Gate;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Scenario;
import io.pgtrial.report.CoverageWording;
import io.pgtrial.report.Figures;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The evidence on all of a scenario's statements, for one variant beside the baseline. The variant
 * may be the baseline itself, as it is for a gate on the baseline's own figures.
 *
 * @param leftOut the application's calls that none of the statements stands for
 * @param tables those that differ after a replay
 */
record WorkloadEvidence(
    Scenario scenario,
    TrialSet baseline,
    TrialSet variant,
    List<StatementEvidence> statements,
    List<LeftOut> leftOut,
    List<Replayed.Table> tables) {

  Coverage coverage() {
    Calls compared = calls(_ -> true, StatementEvidence::comparedCalls);
    return new Coverage(
        variant.variantKey(),
        compared.all(),
        Calls.rounded(compared.judged()),
        compared.share(),
        whyMixIsNotComparable().isPresent()
            ? 0
            : calls(_ -> true, each -> each.timedCalls(false)).share(),
        compared.leftOut());
  }

  /**
   * Says why the two sides' figures for a timed mix of queries cannot be compared, if that is so.
   * Unlike a total of single queries, a mix cannot have one of them taken out afterwards.
   */
  Optional<String> whyMixIsNotComparable() {
    if (scenario.job().timing() != Job.Timing.MIXED) {
      return Optional.empty();
    }
    return names(each -> !each.didTheSameWork())
        .map(names -> names + " did not work alike on both sides, so their mixes did other work")
        .or(
            () ->
                names(StatementEvidence::hidesItsCommits)
                    .map(
                        names ->
                            "the mix never commits what %s writes, so it cannot judge hardware or settings; a replay workload can, since it commits them"
                                .formatted(names)));
  }

  /**
   * Holds a gate's result to the gate's terms. Any gate fails if a table differs, or a statement
   * breaks or answers differently, and none passes without enough evidence.
   *
   * @param hasFigure whether the gate's own metric was measured for a statement
   */
  GateResult hold(Gate gate, GateResult measured, Predicate<StatementEvidence> hasFigure) {
    GateResult atSpeed = new SpeedEvidence(gate, variant).hold(measured);
    GateResult result = new MigrationEvidence(gate, variant).hold(atSpeed);
    Calls calls = callsOf(gate, hasFigure);
    GateResult covered = result.withCoverage(calls.share());
    Stream<String> ofStatements =
        statements.stream()
            .filter(each -> gate.kind() != GateKind.ANSWERS || gate.covers(each.statement.name()))
            .filter(
                each -> each.behavesDifferently() && !gate.terms().admits(each.statement.name()))
            .map(each -> each.statement.name() + (each.isBroken() ? " is broken" : " differs"));
    List<String> changes = Stream.concat(ofStatements, tablesAgainst(gate)).toList();
    Optional<String> meaningless =
        gate.kind().limit() == GateKind.Limit.SHARE
                && gate.against() == null
                && gate.statement() == null
            ? whyMixIsNotComparable()
            : Optional.empty();
    if (!changes.isEmpty()) {
      return meaningless
          .map(covered::lackingEvidence)
          .orElse(covered)
          .failedBecause(Lists.inWords(changes));
    }
    if (meaningless.isPresent() && result.outcome() != Outcome.ERROR) {
      return covered.lackingEvidence(meaningless.get());
    }
    return result.mayPass()
        ? whyNoPass(gate, calls).map(covered::lackingEvidence).orElse(covered)
        : covered;
  }

  /**
   * A table that statements are known to have written otherwise stands or falls with them. Any
   * other fails the gate by itself.
   */
  private Stream<String> tablesAgainst(Gate gate) {
    return tables.stream()
        .filter(table -> table.statements().isEmpty() && !gate.terms().admits(table.name()))
        .filter(
            _ ->
                gate.kind() != GateKind.ANSWERS
                    || gate.statement() == null
                    || gate.statement().equals(Gate.EVERY_STATEMENT))
        .map(table -> "the table " + table.name() + " differs");
  }

  private Optional<String> whyNoPass(Gate gate, Calls calls) {
    if (calls.share() < gate.terms().minCoverage() || calls.judged() == 0) {
      return Optional.of(
          "it judged %s of the calls, and min_coverage is %s%s"
              .formatted(
                  CoverageWording.share(calls.share()),
                  Figures.percent(gate.terms().minCoverage()),
                  calls.leftOut().stream()
                      .findFirst()
                      .map(most -> "; most often, " + most.reason())
                      .orElse("")));
    }
    Predicate<StatementEvidence> counts =
        each -> gate.covers(each.statement.name()) && !gate.terms().admits(each.statement.name());
    // A total that is held to a number or to history has no other side that lacks the same work.
    boolean hasNoControl =
        gate.statement() == null
            && (gate.kind().limit() == GateKind.Limit.VALUE || gate.against() != null);
    return names(counts.and(StatementEvidence::failsAtTimes))
        .map(names -> names + " failed at times, and never on the baseline")
        .or(
            () ->
                names(counts.and(each -> hasNoControl && each.failsAnywhere()))
                    .map(names -> "the figure leaves out " + names + ", which failed"));
  }

  private Calls callsOf(Gate gate, Predicate<StatementEvidence> hasFigure) {
    Predicate<StatementEvidence> covered = each -> gate.covers(each.statement.name());
    if (gate.kind() == GateKind.ANSWERS) {
      return calls(covered, StatementEvidence::comparedCalls);
    }
    return calls(
        covered,
        each -> {
          Calls timed = each.timedCalls(gate.terms().admits(each.statement.name()));
          return hasFigure.test(each) ? timed : timed.unjudged("it has no " + gate.metric());
        });
  }

  /** The calls that the plan itself leaves out count unless only some statements are wanted. */
  private Calls calls(
      Predicate<StatementEvidence> wanted, Function<StatementEvidence, Calls> ofStatement) {
    Calls calls =
        statements.stream().filter(wanted).map(ofStatement).reduce(Calls.NONE, Calls::plus);
    if (statements.stream().allMatch(wanted)) {
      for (LeftOut part : leftOut) {
        calls = calls.plus(Calls.leftOut(part.reason(), part.calls()));
      }
    }
    return calls;
  }

  private Optional<String> names(Predicate<StatementEvidence> wanted) {
    return Optional.of(
            statements.stream().filter(wanted).map(each -> each.statement.name()).toList())
        .filter(names -> !names.isEmpty())
        .map(Lists::inWords);
  }
}
