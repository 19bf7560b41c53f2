package io.pgtrial.service.comparisons;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Metrics;
import io.pgtrial.api.plan.Job;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.run.QueryOutcome;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.service.results.TrialSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One scenario's trials on one host, taken apart by statement. A statement's share of a trial has
 * the form of a trial, so that the same statistics judge it.
 */
final class StatementTrials {
  /** A query or a script, with its position among the figures of a trial. */
  record Statement(int position, String name, String text, double weight) {}

  private final Scenario scenario;
  private final List<TrialSet> sets;
  private final Map<Long, List<ScriptFigures>> figures = new HashMap<>();

  /** The function fetches the trials' figures for each script. */
  StatementTrials(Scenario scenario, List<TrialSet> sets, UnaryOperator<List<Trial>> inDetail) {
    this.scenario = scenario;
    this.sets = sets;
    for (Trial trial :
        inDetail.apply(
            sets.stream()
                .flatMap(set -> set.trials().stream())
                .filter(StatementTrials::ranItsStatements)
                .toList())) {
      figures.put(
          trial.id(),
          trial.scripts().stream()
              .map(
                  script ->
                      new ScriptFigures(script.name(), script.metrics(), List.of(), script.query()))
              .toList());
    }
  }

  List<TrialSet> sets() {
    return sets;
  }

  /** Lists the scenario's queries or scripts. A {@code sql} workload has exactly one. */
  List<Statement> statements() {
    return switch (scenario.job()) {
      case Job.Queries job ->
          IntStream.range(0, job.queries().size())
              .mapToObj(
                  index ->
                      new Statement(
                          index,
                          job.queries().get(index).name(),
                          job.queries().get(index).text(),
                          job.queries().get(index).weight()))
              .toList();
      case Job.Scripted job ->
          IntStream.range(0, job.scripts().size())
              .mapToObj(
                  index ->
                      new Statement(
                          index,
                          job.scripts().get(index).name(),
                          job.scripts().get(index).text(),
                          job.scripts().get(index).weight()))
              .filter(script -> script.weight() > 0)
              .toList();
      case Job.Load _ -> List.of();
    };
  }

  /**
   * Returns the set with each trial reduced to one statement's metrics, which the function may
   * adjust.
   */
  TrialSet share(TrialSet set, Statement statement, UnaryOperator<Metrics> change) {
    return withMetrics(
        set,
        scenario.statementMetric(),
        trial ->
            figuresOf(trial, statement)
                .map(ScriptFigures::metrics)
                .map(change)
                .orElse(Metrics.NONE));
  }

  Answers answers(TrialSet baseline, TrialSet variant, Statement statement) {
    return new Answers(
        outcomes(baseline, statement), outcomes(variant, statement), statement.text());
  }

  /**
   * The sets with each trial's time taken over the queries that did the same work everywhere. A
   * variant would otherwise gain the time of each query that it fails.
   */
  List<TrialSet> overCommonQueries() {
    List<Statement> common = statements().stream().filter(this::didTheSameWorkEverywhere).toList();
    return sets.stream()
        .map(
            set ->
                withMetrics(
                    set,
                    set.metric(),
                    trial ->
                        trial.metrics().with(Metric.ELAPSED_MS, weightedMillis(trial, common))))
        .toList();
  }

  private boolean didTheSameWorkEverywhere(Statement statement) {
    return Answers.failedAlike(sets.stream().flatMap(set -> outcomes(set, statement).stream()));
  }

  private double weightedMillis(Trial trial, List<Statement> statements) {
    return statements.stream()
        .mapToDouble(
            statement ->
                statement.weight()
                    * figuresOf(trial, statement)
                        .flatMap(found -> found.metrics().get(Metric.ELAPSED_MS))
                        .orElse(0.0))
        .sum();
  }

  private static TrialSet withMetrics(
      TrialSet set, Metric primary, Function<Trial, Metrics> metrics) {
    return new TrialSet(
        set.host(),
        set.workload(),
        set.scenario(),
        primary,
        set.variant(),
        set.trials().stream().map(trial -> with(trial, metrics.apply(trial))).toList());
  }

  private List<QueryOutcome> outcomes(TrialSet set, Statement statement) {
    return set.trials().stream()
        .flatMap(trial -> figuresOf(trial, statement).stream())
        .flatMap(found -> Stream.ofNullable(found.query()))
        .toList();
  }

  private Optional<ScriptFigures> figuresOf(Trial trial, Statement statement) {
    List<ScriptFigures> all = figures.getOrDefault(trial.id(), List.of());
    return statement.position() < all.size()
        ? Optional.of(all.get(statement.position()))
        : Optional.empty();
  }

  /** A trial that is invalid still shows which queries fail, and what the others answer. */
  private static boolean ranItsStatements(Trial trial) {
    return trial.status() == TrialStatus.VALID || trial.status() == TrialStatus.INVALID;
  }

  private static Trial with(Trial trial, Metrics metrics) {
    return new Trial(
        trial.id(),
        trial.workload(),
        trial.scenario(),
        trial.variant(),
        trial.host(),
        trial.round(),
        trial.attempt(),
        trial.clients(),
        trial.rate(),
        trial.searched(),
        trial.status(),
        trial.reason(),
        metrics,
        trial.evidence(),
        trial.scripts(),
        trial.io(),
        trial.waits(),
        trial.startedAt(),
        trial.endedAt());
  }
}
