package io.pgtrial.service.comparisons;

import io.pgtrial.api.run.BestVariant;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Coverage;
import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.StatementResult;
import io.pgtrial.api.run.StatementVerdict;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialStatus;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.api.run.Why;
import io.pgtrial.plan.Gate;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Rounds;
import io.pgtrial.plan.Scenario;
import io.pgtrial.service.history.Reference;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Derives the verdicts and gates of one scenario on one host. It holds the figures of the
 * scenario's statements, which can be large, so a run's scenarios are analysed one at a time.
 */
final class ScenarioAnalysis {
  private final Plan plan;
  private final int hosts;
  private final Scenario scenario;
  private final List<TrialSet> sets;
  private final UnaryOperator<List<Trial>> inDetail;

  /**
   * The 5% error is split equally among a scenario's interim analyses, so that stopping at any of
   * them keeps the 95% confidence.
   */
  private final double error;

  /** The share of the error that each of the run's gates has for failing falsely. */
  private final double shareOfAGate;

  private @Nullable StatementTrials byStatement;

  ScenarioAnalysis(
      Plan plan,
      int hosts,
      Scenario scenario,
      List<TrialSet> sets,
      UnaryOperator<List<Trial>> inDetail) {
    this.plan = plan;
    this.hosts = hosts;
    this.scenario = scenario;
    this.sets = sets;
    this.inDetail = inDetail;
    this.error = Speedup.ERROR / plan.roundsOf(scenario).looks().size();
    this.shareOfAGate = 1 / ((double) plan.gates().size() * hosts);
  }

  Scenario scenario() {
    return scenario;
  }

  /** Returns the sets with the figures that verdicts rest on. */
  List<TrialSet> judgedSets() {
    return timesEachAlone() ? byStatement().overCommonQueries(baseline()) : sets;
  }

  /** Returns the sets whose figures stand for the workload as the plan has it. */
  Stream<TrialSet> wholeSets() {
    List<TrialSet> uneven =
        sets.stream()
            .filter(set -> !isWhole())
            .filter(
                set ->
                    !evidence(set).statements().stream()
                        .allMatch(StatementEvidence::didTheSameWork))
            .toList();
    // A total of single queries leaves out, on every variant, a query that failed on any.
    return sets.stream()
        .filter(set -> timesEachAlone() ? uneven.isEmpty() : !uneven.contains(set))
        .filter(set -> set.lost().isEmpty());
  }

  Stream<TrialSet> setsWithABrokenStatement() {
    return sets.stream()
        .filter(set -> scenario.hasAnswers())
        .filter(set -> evidence(set).statements().stream().anyMatch(StatementEvidence::isBroken));
  }

  Stream<Comparison> comparisons(String baseline, TrialSettings settings) {
    List<Contrast> contrasts = contrasts(baseline).toList();
    Optional<String> toSettle =
        SettlingAdvice.of(plan, scenario, contrasts).filter(_ -> !asksOnlyForLimitsUnderLoad());
    return contrasts.stream()
        .map(
            each ->
                each.comparison(
                    plan.margin(),
                    why(each, settings),
                    toSettle,
                    Optional.of(each)
                        .filter(_ -> scenario.hasAnswers() && isWhole())
                        .filter(_ -> baseline.equals(plan.baseline().name()))
                        .map(_ -> evidence(each.variant().set()).statements().getFirst())));
  }

  Stream<Contrast> contrasts(String baseline) {
    return find(baseline).stream()
        .flatMap(found -> Contrast.paired(sets, found, error).stream())
        .map(
            each ->
                whyNotComparable(each.baseline().set(), each.variant().set())
                    .map(each::withoutSpeedup)
                    .orElse(each));
  }

  /** Judges the gates that need no history. */
  Stream<GateResult> gates() {
    return Stream.concat(
        judges().map(judge -> held(judge.gate(), judge.result())),
        statementGates().map(StatementGate::result));
  }

  Stream<GateResult> gatesAgainstHistory(BiFunction<TrialSet, Gate, Reference> earlier) {
    return ownGates()
        .filter(gate -> gate.against() != null)
        .map(
            gate ->
                held(
                    gate,
                    GateJudge.againstHistory(
                        gate,
                        setOf(gate),
                        earlier.apply(setOf(gate), gate),
                        Speedup.ERROR * shareOfAGate)));
  }

  Stream<GateJudge> judges() {
    return ownGates()
        .filter(gate -> !StatementGate.judges(gate) && gate.against() == null)
        .map(gate -> new GateJudge(gate, baseline(), setOf(gate), error, error * shareOfAGate));
  }

  Stream<StatementResult> statements() {
    return (isWhole()
            ? scenario.job().statements().names().isEmpty()
            : !byStatement().areJudgedApart())
        ? Stream.empty()
        : variants()
            .flatMap(
                variant ->
                    new StatementVerdicts(
                            byStatement(), evidence(variant), errorOfAStatement(), plan.margin())
                        .all());
  }

  Stream<Coverage> coverage() {
    return variants().filter(_ -> scenario.hasAnswers()).map(set -> evidence(set).coverage());
  }

  Optional<BestVariant> bestVariant() {
    return Tuning.best(
        plan,
        sets.stream()
            .filter(set -> set.equals(baseline()) || whyNotComparable(baseline(), set).isEmpty())
            .toList(),
        error);
  }

  /** Whether the scenario has rounds left, and is not settled at one of its own looks. */
  boolean needsMoreRounds() {
    Rounds rounds = plan.roundsOf(scenario);
    return lastRound() < rounds.max() && !(rounds.mayStopEarlyAfter(lastRound()) && isSettled());
  }

  /**
   * Names the only queries that the next rounds need to run, or none if they must run all. That is
   * so once a gate on every statement is all that is still open. Only the scenario's own looks have
   * a share of the error, so another scenario's look changes nothing.
   */
  List<String> queriesInDoubt() {
    int lastRound = lastRound();
    int look =
        plan.roundsOf(scenario).looks().stream()
            .filter(round -> round <= lastRound)
            .reduce(0, Math::max);
    if (look == 0) {
      return List.of();
    }
    ScenarioAnalysis then =
        look == lastRound
            ? this
            : new ScenarioAnalysis(
                plan, hosts, scenario, sets.stream().map(set -> set.upTo(look)).toList(), inDetail);
    return then.asksOnlyOfEachQuery() ? then.statementsInDoubt() : List.of();
  }

  /**
   * Whether a scenario needs no more rounds. They would not help a variant that has had no valid
   * trial, or bring back lost trials.
   */
  private boolean isSettled() {
    if (hasOpenGateOnTheWhole() || !statementsInDoubt().isEmpty()) {
      return false;
    }
    if (asksOnlyOfSearches()) {
      return contrasts(plan.baseline().name())
          .noneMatch(each -> each.isOpen(plan.margin()) && hasAWinner(each.variant().set()));
    }
    return asksOnlyOfEachQuery()
        || asksOnlyForLimitsUnderLoad()
        || (contrasts(plan.baseline().name())
                .allMatch(
                    each ->
                        each.speedup().isEmpty()
                            || each.verdictOnKeptTrials(plan.margin()) != Verdict.INCONCLUSIVE)
            && (isWhole()
                || statements()
                    .noneMatch(
                        row ->
                            row.verdict() == StatementVerdict.INCONCLUSIVE
                                && row.speedup() != null)));
  }

  /** A search is judged by the total alone, and has nothing to confirm if it changed nothing. */
  private boolean asksOnlyOfSearches() {
    return variants().allMatch(set -> plan.variant(set.variant()).startsAs(plan.baseline()))
        && variants().findAny().isPresent();
  }

  private static boolean hasAWinner(TrialSet set) {
    return set.valid().stream().anyMatch(trial -> !Searches.foundIn(trial.evidence()).isEmpty());
  }

  private boolean asksOnlyOfEachQuery() {
    return timesEachAlone()
        && ownGates().anyMatch(gate -> Gate.EVERY_STATEMENT.equals(gate.statement()))
        && !hasOpenGateOnTheWhole();
  }

  /** A replay under load has long trials, which a verdict that no gate needs is not worth. */
  private boolean asksOnlyForLimitsUnderLoad() {
    return scenario.job() instanceof Job.LoadedReplay
        && ownGates().findAny().isPresent()
        && ownGates().allMatch(gate -> gate.kind().limit() == GateKind.Limit.VALUE);
  }

  private boolean hasOpenGateOnTheWhole() {
    return judges().anyMatch(judge -> judge.outcomeOnKeptTrials() == Outcome.INCONCLUSIVE);
  }

  private List<String> statementsInDoubt() {
    return statementGates().flatMap(StatementGate::inDoubt).distinct().toList();
  }

  /**
   * A statement fails its gate by the interval that the table of statements shows, so that the two
   * cannot disagree.
   */
  private Stream<StatementGate> statementGates() {
    return ownGates()
        .filter(StatementGate::judges)
        .map(
            gate ->
                new StatementGate(
                    gate,
                    byStatement(),
                    evidence(setOf(gate)),
                    error,
                    Math.max(
                        errorOfAStatement(),
                        Gate.EVERY_STATEMENT.equals(gate.statement()) ? 0 : error * shareOfAGate)));
  }

  /** The statements on all variants share the error equally (Bonferroni's correction). */
  private double errorOfAStatement() {
    return error
        / (double)
            (Math.max(1, byStatement().statements().size()) * Math.max(1, variants().count()));
  }

  private GateResult held(Gate gate, GateResult result) {
    return scenario.hasAnswers() ? evidence(setOf(gate)).hold(gate, result, _ -> true) : result;
  }

  private Optional<String> whyNotComparable(TrialSet baseline, TrialSet variant) {
    return !isWhole()
        ? byStatement().evidence(baseline, variant).whyMixIsNotComparable()
        : Optional.empty();
  }

  private Why why(Contrast contrast, TrialSettings settings) {
    if (contrast.speedup().isEmpty()) {
      return Why.NOTHING;
    }
    List<Trial> baseline = contrast.baseline().counted();
    List<Trial> variant = contrast.variant().counted();
    Optional<AsynchronousIo.Explanation> io =
        AsynchronousIo.whyNoHelp(baseline, variant, contrast.verdict(plan.margin()));
    return new Why(
        new Differences(baseline, variant, settings)
            .between(
                plan.variant(baseline.getFirst().variant()),
                plan.variant(variant.getFirst().variant())),
        // Each variant repeats a fast query as often as it has time for, so their totals cannot be
        // compared.
        timesEachAlone() ? List.of() : Movements.between(baseline, variant),
        io.map(AsynchronousIo.Explanation::sentence).orElse(null),
        io.map(AsynchronousIo.Explanation::finding).orElse(null),
        contrast.verdict(plan.margin()) == Verdict.WORSE && isWhole()
            ? Cause.ofPlans(baseline, variant)
                .or(() -> SplitReads.between(baseline, variant, settings))
                .orElse(null)
            : null);
  }

  private boolean timesEachAlone() {
    return scenario.job().timing() == Job.Timing.EACH_ALONE;
  }

  private boolean isWhole() {
    return scenario.job().timing() == Job.Timing.WHOLE;
  }

  private WorkloadEvidence evidence(TrialSet variant) {
    return byStatement().evidence(baseline(), variant);
  }

  private StatementTrials byStatement() {
    if (byStatement == null) {
      byStatement = new StatementTrials(plan, scenario, sets, inDetail);
    }
    return byStatement;
  }

  /**
   * Lists the variants that are compared with the baseline, less those that the host cannot run.
   */
  private Stream<TrialSet> variants() {
    return sets.stream()
        .filter(set -> !set.variant().equals(plan.baseline().name()))
        .filter(set -> set.count(TrialStatus.UNSUPPORTED) < set.trials().size());
  }

  private Stream<Gate> ownGates() {
    return plan.gates().stream().filter(gate -> sets.getFirst().isOf(gate.scenario()));
  }

  private int lastRound() {
    return sets.stream()
        .flatMap(set -> set.trials().stream())
        .mapToInt(Trial::round)
        .max()
        .orElse(0);
  }

  private TrialSet baseline() {
    return find(plan.baseline().name()).orElseThrow();
  }

  private TrialSet setOf(Gate gate) {
    return find(gate.variant().name()).orElseThrow();
  }

  private Optional<TrialSet> find(String variant) {
    return sets.stream().filter(set -> set.variant().equals(variant)).findFirst();
  }
}
