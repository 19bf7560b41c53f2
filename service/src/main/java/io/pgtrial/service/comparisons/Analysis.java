package io.pgtrial.service.comparisons;

import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.run.BestVariant;
import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Verdict;
import io.pgtrial.api.run.Why;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All that follows from a run's trials. A pure function of its plan and those trials. */
public final class Analysis {
  private final Plan plan;
  private final int hosts;
  private final List<List<TrialSet>> scenarios;

  /** Each look gets an equal share, so that stopping at any of them keeps the 95%. */
  private final double error;

  /** The trials may be those of only some of the run's hosts. */
  public Analysis(Plan plan, int hosts, List<Trial> trials) {
    this.plan = plan;
    this.hosts = hosts;
    this.scenarios = TrialSet.byScenario(plan, trials);
    this.error = Speedup.ERROR / plan.rounds().looks().size();
  }

  public List<TrialSet> trialSets() {
    return scenarios.stream().flatMap(List::stream).toList();
  }

  /**
   * Whether more rounds could add nothing. They would not help what has had no valid trial yet, or
   * bring back lost trials.
   */
  public boolean isSettled() {
    return contrasts(plan.baseline().name())
            .allMatch(
                each ->
                    each.speedup().isEmpty()
                        || each.verdictOnKeptTrials(plan.margin()) != Verdict.INCONCLUSIVE)
        && judges().noneMatch(judge -> judge.outcomeOnKeptTrials() == Outcome.INCONCLUSIVE);
  }

  /** In the scenarios that this baseline runs. */
  public List<Comparison> comparisons(String baseline, TrialSettings settings) {
    return contrasts(baseline)
        .map(each -> each.comparison(plan.margin(), why(each, settings)))
        .toList();
  }

  public List<GateResult> gates() {
    return judges().map(GateJudge::result).toList();
  }

  public List<BestVariant> bestVariants() {
    return scenarios.stream()
        .flatMap(scenario -> Tuning.best(plan, scenario, error).stream())
        .toList();
  }

  Stream<Contrast> contrasts(String baseline) {
    return scenarios.stream()
        .flatMap(
            scenario ->
                find(scenario, baseline).stream()
                    .flatMap(found -> Contrast.paired(scenario, found, error).stream()));
  }

  Stream<GateJudge> judges() {
    double failError = error / ((double) plan.gates().size() * hosts);
    return scenarios.stream()
        .flatMap(
            scenario ->
                plan.gates().stream()
                    .filter(gate -> scenario.getFirst().isOf(gate.scenario()))
                    .map(
                        gate ->
                            new GateJudge(
                                gate,
                                find(scenario, plan.baseline().name()).orElseThrow(),
                                find(scenario, gate.variant().name()).orElseThrow(),
                                error,
                                failError)));
  }

  private Why why(Contrast contrast, TrialSettings settings) {
    if (contrast.speedup().isEmpty()) {
      return Why.NOTHING;
    }
    List<Trial> baseline = contrast.baseline().counted();
    List<Trial> variant = contrast.variant().counted();
    return new Why(
        new Differences(baseline, variant, settings)
            .between(
                plan.variant(baseline.getFirst().variant()),
                plan.variant(variant.getFirst().variant())),
        Movements.between(baseline, variant),
        AsynchronousIo.whyNoHelp(baseline, variant, contrast.verdict(plan.margin())).orElse(null));
  }

  private static Optional<TrialSet> find(List<TrialSet> scenario, String variant) {
    return scenario.stream().filter(set -> set.variant().equals(variant)).findFirst();
  }
}
