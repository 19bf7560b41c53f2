package io.pgtrial.service.runs;

import io.pgtrial.api.plan.Plan;
import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Run;
import io.pgtrial.api.run.Trial;
import io.pgtrial.service.comparisons.Comparisons;
import io.pgtrial.service.comparisons.Pairing;
import io.pgtrial.service.results.Results;
import io.pgtrial.service.results.Series;
import io.pgtrial.service.results.TrialWriter;
import io.pgtrial.service.results.Trials;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Works out a run's results and comparisons once, and puts its report together. */
@Service
class Reports {
  private final Runs runs;
  private final Trials trials;
  private final TrialWriter trialWriter;
  private final Results results;
  private final Comparisons comparisons;

  Reports(
      Runs runs, Trials trials, TrialWriter trialWriter, Results results, Comparisons comparisons) {
    this.runs = runs;
    this.trials = trials;
    this.trialWriter = trialWriter;
    this.results = results;
    this.comparisons = comparisons;
  }

  /** Stores what follows from the trials of a run that is ending, and returns those trials. */
  List<Trial> settle(UUID run) {
    trialWriter.abandonRunning(run);
    Plan plan = runs.plan(run);
    List<Trial> all = trials.of(run);
    List<List<Series>> scenarios = Series.byScenario(plan, all);
    results.store(run, scenarios.stream().flatMap(List::stream).toList());
    comparisons.store(
        run,
        scenarios.stream()
            .flatMap(
                scenario ->
                    Pairing.compare(scenario, plan.baseline().name(), plan.margin()).stream())
            .toList());
    return all;
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  Report of(UUID id) {
    Run run = runs.get(id);
    List<Trial> all = trials.of(id);
    return new Report(
        id,
        run.name(),
        run.labels(),
        run.status(),
        run.outcome(),
        run.reason(),
        run.seed(),
        runs.margin(id),
        run.submittedAt(),
        run.startedAt(),
        run.endedAt(),
        comparisons.of(id),
        results.of(id),
        List.of(),
        Notes.on(run, all),
        all);
  }
}
