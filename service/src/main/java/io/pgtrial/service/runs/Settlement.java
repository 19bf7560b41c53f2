package io.pgtrial.service.runs;

import io.pgtrial.api.agent.Ending;
import io.pgtrial.api.agent.Look;
import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Trial;
import io.pgtrial.service.comparisons.Analysis;
import io.pgtrial.service.comparisons.Verdicts;
import io.pgtrial.service.fleet.Assignments;
import io.pgtrial.service.results.Results;
import io.pgtrial.service.results.TrialWriter;
import io.pgtrial.service.results.Trials;
import io.pgtrial.service.web.Refusal;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Works out what a run's trials show: at each look, whether it may stop; at its end, everything.
 */
@Service
class Settlement {
  private final Runs runs;
  private final Assignments assignments;
  private final Trials trials;
  private final TrialWriter trialWriter;
  private final Results results;
  private final Verdicts verdicts;

  Settlement(
      Runs runs,
      Assignments assignments,
      Trials trials,
      TrialWriter trialWriter,
      Results results,
      Verdicts verdicts) {
    this.runs = runs;
    this.assignments = assignments;
    this.trials = trials;
    this.trialWriter = trialWriter;
    this.results = results;
    this.verdicts = verdicts;
  }

  /** Each host stops by itself. Only the rounds that the plan fixed in advance can be looked at. */
  Look look(UUID run, UUID assignment, int round) {
    Plan plan = runs.plan(run);
    if (!plan.rounds().mayStopEarlyAfter(round)) {
      throw Refusal.notFound("look after round", round);
    }
    List<Trial> soFar =
        trials.ofAssignment(assignment).stream().filter(trial -> trial.round() <= round).toList();
    return new Look(new Analysis(plan, assignments.count(run), soFar).isSettled());
  }

  /** Stores the results and verdicts of a run that is ending. The caller holds its lock. */
  Conclusion conclude(UUID run, List<Ending> endings, @Nullable StopCause cause) {
    trialWriter.abandonRunning(run);
    Plan plan = runs.plan(run);
    Set<String> hosts = assignments.hosts(run);
    List<Trial> all =
        trials.of(run).stream().filter(trial -> hosts.contains(trial.host())).toList();
    Analysis analysis = new Analysis(plan, endings.size(), all);
    List<GateResult> gates = analysis.gates();
    results.store(run, analysis.series());
    verdicts.store(
        run,
        analysis.comparisons(plan.baseline().name(), trials::settings),
        gates,
        analysis.bestVariants());
    return Conclusion.of(endings, cause, all).judgedBy(gates, plan.onInconclusive());
  }
}
