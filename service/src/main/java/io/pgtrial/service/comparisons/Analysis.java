package io.pgtrial.service.comparisons;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.pgtrial.api.plan.Against;
import io.pgtrial.api.plan.Gate;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.plan.Rounds;
import io.pgtrial.api.plan.Scenario;
import io.pgtrial.api.plan.WorkloadType;
import io.pgtrial.api.run.BestVariant;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.StatementResult;
import io.pgtrial.api.run.StatementVerdict;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.api.run.Why;
import io.pgtrial.service.history.Reference;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Derives a run's comparisons, gates and best variants. It is a pure function of the plan and the
 * trials.
 */
public final class Analysis {
  private final Plan plan;
  private final int hosts;
  private final List<List<TrialSet>> scenarios;
  private final UnaryOperator<List<Trial>> inDetail;

  /** The plan's scenarios, by their workload and name. */
  private final Map<List<String>, Scenario> planned = new HashMap<>();

  /** Analyses trials that have their scripts already. */
  public Analysis(Plan plan, int hosts, List<Trial> trials) {
    this(plan, hosts, trials, same -> same);
  }

  /**
   * The trials may be those of only some of the run's hosts.
   *
   * @param inDetail gives trials their scripts, which are fetched one scenario at a time since they
   *     can be large
   */
  public Analysis(Plan plan, int hosts, List<Trial> trials, UnaryOperator<List<Trial>> inDetail) {
    this.plan = plan;
    this.hosts = hosts;
    this.inDetail = inDetail;
    plan.scenarios()
        .forEach(scenario -> planned.put(List.of(scenario.workload(), scenario.name()), scenario));
    this.scenarios =
        TrialSet.byScenario(plan, trials).stream()
            .map(
                scenario ->
                    planned(scenario).job().goesByStatement()
                        ? byStatement(scenario).overCommonQueries()
                        : scenario)
            .toList();
  }

  public List<TrialSet> trialSets() {
    return scenarios.stream().flatMap(List::stream).toList();
  }

  /**
   * The scenarios that need no more rounds, if the trials are those of one host. Each has either
   * had all of its rounds, or is settled at one of its own looks.
   */
  public List<Scenario> finished() {
    Map<Boolean, List<Scenario>> byNeed =
        scenarios.stream()
            .collect(partitioningBy(this::needsMoreRounds, mapping(this::planned, toList())));
    // A capacity is read from each round's trials at all rates, so those stop together.
    Set<String> openCurves =
        requireNonNull(byNeed.get(true)).stream()
            .filter(scenario -> scenario.slo() != null)
            .map(Scenario::workload)
            .collect(toSet());
    return requireNonNull(byNeed.get(false)).stream()
        .filter(scenario -> !openCurves.contains(scenario.workload()))
        .toList();
  }

  /** Compares each variant with this baseline, in the scenarios that the baseline runs. */
  public List<Comparison> comparisons(String baseline, TrialSettings settings) {
    List<Comparison> comparisons = new ArrayList<>();
    for (List<TrialSet> scenario : scenarios) {
      List<Contrast> contrasts = contrasts(scenario, baseline).toList();
      Optional<String> toSettle = SettlingAdvice.of(plan, planned(scenario), contrasts);
      Optional<StatementTrials> single =
          planned(scenario).type() == WorkloadType.SQL && !contrasts.isEmpty()
              ? Optional.of(byStatement(scenario))
              : Optional.empty();
      contrasts.forEach(
          each ->
              comparisons.add(
                  each.comparison(
                      plan.margin(),
                      why(each, settings),
                      toSettle,
                      single.map(
                          query ->
                              query.answers(
                                  each.baseline().set(),
                                  each.variant().set(),
                                  query.statements().getFirst())))));
    }
    return comparisons;
  }

  public List<GateResult> gates() {
    return scenarios.stream()
        .flatMap(
            scenario ->
                Stream.concat(judges(scenario).map(GateJudge::result), statementGates(scenario)))
        .toList();
  }

  /**
   * The gates that judge a result against the earlier values of its series, which the function
   * finds.
   */
  public List<GateResult> gatesAgainstHistory(BiFunction<TrialSet, Against, Reference> earlier) {
    return plan.gates().stream()
        .filter(gate -> gate.against() != null)
        .flatMap(
            gate ->
                trialSets().stream()
                    .filter(
                        set ->
                            set.isOf(gate.scenario())
                                && set.variant().equals(gate.variant().name()))
                    .map(
                        set ->
                            new HistoryGate(
                                    gate,
                                    set,
                                    earlier.apply(set, requireNonNull(gate.against())),
                                    Speedup.ERROR / ((double) plan.gates().size() * hosts))
                                .result()))
        .toList();
  }

  /** The verdicts of all queries and of the scripts of all mixes, worst first. */
  public List<StatementResult> statements() {
    return scenarios.stream()
        .flatMap(this::statements)
        .sorted(StatementVerdicts.WORST_FIRST)
        .toList();
  }

  public List<BestVariant> bestVariants() {
    return scenarios.stream()
        .flatMap(scenario -> Tuning.best(plan, scenario, error(scenario)).stream())
        .toList();
  }

  Stream<Contrast> contrasts(String baseline) {
    return scenarios.stream().flatMap(scenario -> contrasts(scenario, baseline));
  }

  Stream<GateJudge> judges() {
    return scenarios.stream().flatMap(this::judges);
  }

  private Stream<Contrast> contrasts(List<TrialSet> scenario, String baseline) {
    return find(scenario, baseline).stream()
        .flatMap(found -> Contrast.paired(scenario, found, error(scenario)).stream());
  }

  private Stream<StatementResult> statements(List<TrialSet> scenario) {
    return planned(scenario).job().statementNames().isEmpty() || scenario.size() < 2
        ? Stream.empty()
        : new StatementVerdicts(
                byStatement(scenario),
                find(scenario, plan.baseline().name()).orElseThrow(),
                error(scenario),
                plan.margin())
            .all().stream();
  }

  private Stream<GateResult> statementGates(List<TrialSet> scenario) {
    List<Gate> gates =
        plan.gates().stream()
            .filter(gate -> scenario.getFirst().isOf(gate.scenario()) && StatementGate.judges(gate))
            .toList();
    if (gates.isEmpty()) {
      return Stream.empty();
    }
    StatementTrials trials = byStatement(scenario);
    double error = error(scenario);
    return gates.stream()
        .map(
            gate ->
                new StatementGate(
                        gate,
                        trials,
                        find(scenario, plan.baseline().name()).orElseThrow(),
                        find(scenario, gate.variant().name()).orElseThrow(),
                        error,
                        error / ((double) plan.gates().size() * hosts))
                    .result());
  }

  private StatementTrials byStatement(List<TrialSet> scenario) {
    return new StatementTrials(planned(scenario), scenario, inDetail);
  }

  private Stream<GateJudge> judges(List<TrialSet> scenario) {
    double error = error(scenario);
    return plan.gates().stream()
        .filter(
            gate ->
                scenario.getFirst().isOf(gate.scenario())
                    && !StatementGate.judges(gate)
                    && gate.against() == null)
        .map(
            gate ->
                new GateJudge(
                    gate,
                    find(scenario, plan.baseline().name()).orElseThrow(),
                    find(scenario, gate.variant().name()).orElseThrow(),
                    error,
                    error / ((double) plan.gates().size() * hosts)));
  }

  private boolean needsMoreRounds(List<TrialSet> scenario) {
    Rounds rounds = plan.roundsOf(planned(scenario));
    int last =
        scenario.stream()
            .flatMap(set -> set.trials().stream())
            .mapToInt(Trial::round)
            .max()
            .orElse(0);
    return last < rounds.max() && !(rounds.mayStopEarlyAfter(last) && isSettled(scenario));
  }

  /**
   * Whether a scenario needs no more rounds. They would not help a variant that has had no valid
   * trial, or bring back lost trials.
   */
  private boolean isSettled(List<TrialSet> scenario) {
    return contrasts(scenario, plan.baseline().name())
            .allMatch(
                each ->
                    each.speedup().isEmpty()
                        || each.verdictOnKeptTrials(plan.margin()) != Verdict.INCONCLUSIVE)
        && judges(scenario).noneMatch(judge -> judge.outcomeOnKeptTrials() == Outcome.INCONCLUSIVE)
        && statementGates(scenario)
            .noneMatch(gate -> gate.outcome() == Outcome.INCONCLUSIVE && !gate.lostAny())
        && (!planned(scenario).type().runsQueries()
            || statements(scenario)
                .noneMatch(
                    row ->
                        row.verdict() == StatementVerdict.INCONCLUSIVE && row.speedup() != null));
  }

  /**
   * Splits the 5% error equally among a scenario's interim analyses, so that stopping at any of
   * them keeps the 95% confidence.
   */
  private double error(List<TrialSet> scenario) {
    return Speedup.ERROR / plan.roundsOf(planned(scenario)).looks().size();
  }

  private Scenario planned(List<TrialSet> scenario) {
    return requireNonNull(
        planned.get(List.of(scenario.getFirst().workload(), scenario.getFirst().scenario())));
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
        planned(List.of(contrast.baseline().set())).job().goesByStatement()
            ? List.of()
            : Movements.between(baseline, variant),
        io.map(AsynchronousIo.Explanation::sentence).orElse(null),
        io.map(AsynchronousIo.Explanation::finding).orElse(null));
  }

  private static Optional<TrialSet> find(List<TrialSet> scenario, String variant) {
    return scenario.stream().filter(set -> set.variant().equals(variant)).findFirst();
  }
}
