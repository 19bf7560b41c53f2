package io.pgtrial.service.comparisons;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.internal.Texts;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.Sameness;
import io.pgtrial.api.run.StatementResult;
import io.pgtrial.api.run.StatementVerdict;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.service.comparisons.StatementTrials.Statement;
import io.pgtrial.service.results.TrialSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives each of a scenario's statements a verdict on each variant.
 *
 * @param error the chance of a false winner among them all, which is shared out equally
 *     (Bonferroni's correction)
 */
record StatementVerdicts(StatementTrials trials, TrialSet baseline, double error, double margin) {
  /**
   * Orders broken statements first, then those with other answers, and then the rest by verdict and
   * by the time lost.
   */
  static final Comparator<StatementResult> WORST_FIRST =
      comparing((StatementResult row) -> row.verdict() != StatementVerdict.BROKEN)
          .thenComparing(row -> row.answer() != Sameness.DIFFERENT)
          .thenComparing(StatementResult::verdict)
          .thenComparing(row -> requireNonNullElse(row.impact(), 0.0));

  private static final int MAX_TEXT = 2000;

  List<StatementResult> all() {
    List<Statement> statements = trials.statements();
    List<TrialSet> variants =
        trials.sets().stream()
            .filter(
                set ->
                    !set.variant().equals(baseline.variant())
                        && set.count(TrialStatus.UNSUPPORTED) < set.trials().size())
            .toList();
    double baselineTime =
        statements.stream()
            .mapToDouble(
                statement -> {
                  TrialSet share = trials.share(baseline, statement, metrics -> metrics);
                  return share.valid().isEmpty()
                      ? 0
                      : statement.weight() * share.geometricMean(share.valid());
                })
            .sum();
    double share = error / Math.max(1, statements.size() * variants.size());
    return variants.stream()
        .flatMap(
            variant ->
                statements.stream()
                    .map(statement -> judge(statement, variant, share, baselineTime)))
        .toList();
  }

  private StatementResult judge(
      Statement statement, TrialSet variant, double share, double baselineTime) {
    Answers answers = trials.answers(baseline, variant, statement);
    TrialSet theirs = trials.share(baseline, statement, metrics -> metrics);
    TrialSet ours = trials.share(variant, statement, metrics -> metrics);
    Pairing pairing = Pairing.of(theirs, ours);
    Optional<Speedup> speedup =
        pairing
            .logRatio(theirs.metric())
            .filter(_ -> answers.didTheSameWork())
            .map(ratio -> new Speedup(ratio, share));
    Contrast contrast =
        new Contrast(
            new Contrast.Side(baseline, pairing.baselineTrials()),
            new Contrast.Side(variant, pairing.variantTrials()),
            true,
            speedup);
    Double before =
        new Contrast.Side(theirs, speedup.isPresent() ? pairing.baselineTrials() : theirs.valid())
            .value();
    Double after =
        speedup.isPresent() ? new Contrast.Side(ours, pairing.variantTrials()).value() : null;
    Optional<String> theirPlan = plan(answers.baseline(), baseline, statement);
    Optional<String> ourPlan = plan(answers.variant(), variant, statement);
    return new StatementResult(
        variant.workload(),
        variant.scenario(),
        variant.host(),
        variant.variant(),
        baseline.variant(),
        statement.name(),
        Texts.cut(statement.text(), MAX_TEXT),
        theirs.metric(),
        speedup.isPresent() ? pairing.pairs().size() : 0,
        before,
        after,
        speedup.map(Speedup::value).orElse(null),
        speedup.map(Speedup::low).orElse(null),
        speedup.map(Speedup::high).orElse(null),
        before == null || after == null
            ? null
            : statement.weight() * (before - after) / baselineTime,
        theirPlan.isPresent()
            && ourPlan.isPresent()
            && PlanShapes.differ(theirPlan.get(), ourPlan.get()),
        theirPlan.orElse(null),
        ourPlan.orElse(null),
        answers.sameness().orElse(null),
        answers.differingRows(),
        error(answers, variant).orElse(null),
        counts(theirs),
        counts(ours),
        answers.isBroken()
            ? StatementVerdict.BROKEN
            : StatementVerdict.valueOf(contrast.verdict(margin).name()));
  }

  /**
   * Returns a statement's error. Unless the statement is broken, the text also says on which side
   * the error happened.
   */
  private Optional<String> error(Answers answers, TrialSet variant) {
    Optional<String> ours = firstError(answers.variant());
    Optional<String> theirs = firstError(answers.baseline());
    return answers.isBroken()
        ? ours
        : theirs
            .map(error -> "on " + (ours.isPresent() ? "both" : baseline.variant()) + ": " + error)
            .or(() -> ours.map(error -> "at times on " + variant.variant() + ": " + error));
  }

  private static Optional<String> firstError(List<QueryOutcome> outcomes) {
    return outcomes.stream().flatMap(outcome -> Stream.ofNullable(outcome.error())).findFirst();
  }

  /**
   * Finds a statement's usual plan. A query stores its own, while a script's is part of its
   * trial's.
   */
  private static Optional<String> plan(
      List<QueryOutcome> outcomes, TrialSet set, Statement statement) {
    return PlanShapes.usualAmong(
            outcomes.stream().flatMap(outcome -> Stream.ofNullable(outcome.queryPlan())))
        .or(
            () ->
                PlanShapes.usual(set.valid())
                    .map(plans -> PlanShapes.ofScript(plans, statement.name()))
                    .filter(plans -> !plans.isEmpty()));
  }

  private static Metrics counts(TrialSet set) {
    Metrics counts = Metrics.NONE;
    for (Metric metric : List.of(Metric.BUFFERS, Metric.WAL_BYTES, Metric.TEMP_BYTES)) {
      counts =
          counts.with(
              metric,
              set.valid().stream()
                  .mapToDouble(trial -> TrialSet.value(trial, metric))
                  .filter(Double::isFinite)
                  .average()
                  .stream()
                  .mapToObj(Math::round)
                  .findFirst());
    }
    return counts;
  }
}
