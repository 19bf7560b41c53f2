package io.pgtrial.service.reports;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.pgtrial.api.run.Comparison;
import io.pgtrial.api.run.Recomparison;
import io.pgtrial.document.Spelling;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import io.pgtrial.service.comparisons.Analysis;
import io.pgtrial.service.comparisons.Unpaired;
import io.pgtrial.service.notes.EmulationNotes;
import io.pgtrial.service.notes.Notes;
import io.pgtrial.service.notes.PaceNotes;
import io.pgtrial.service.problems.Refusal;
import io.pgtrial.service.results.Results;
import io.pgtrial.service.results.TrialSet;
import io.pgtrial.service.results.Trials;
import io.pgtrial.service.runs.Runs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Compares an ended run's trials afresh: with another baseline, or with another run. */
@Service
record Recomparisons(Runs runs, Trials trials, Results results) {

  Recomparison within(UUID id, String baseline) {
    requireEnded(id);
    Plan plan = runs.plan(id);
    List<String> names = plan.variants().stream().map(Variant::name).toList();
    if (!names.contains(baseline)) {
      throw Refusal.badRequest(
          "the run has no variant \"" + baseline + "\". " + Spelling.suggest(baseline, names));
    }
    // Only gates depend on the number of hosts.
    List<Comparison> comparisons =
        new Analysis(plan, 1, trials.of(id), trials::inDetail)
            .comparisons(baseline, trials::settings);
    List<String> notes = new ArrayList<>(Notes.onRows(comparisons));
    plan.scenarios().stream()
        .map(Scenario::workload)
        .distinct()
        .filter(workload -> !plan.variant(baseline).runs(workload))
        .map(
            workload -> baseline + " did not run the workload " + workload + ", which is left out.")
        .forEach(notes::add);
    notes.addAll(PaceNotes.onComparisons(comparisons, List.of()));
    notes.addAll(EmulationNotes.onComparisons(comparisons));
    return new Recomparison(id, id, true, plan.margin(), comparisons, notes);
  }

  Recomparison between(UUID baselineRun, UUID id) {
    if (baselineRun.equals(id)) {
      throw Refusal.badRequest(
          "a run is the same as itself; to compare its variants, name one as the baseline");
    }
    List<TrialSet> earlier = setsOf(baselineRun);
    List<TrialSet> later = setsOf(id);
    List<Comparison> comparisons =
        Unpaired.compare(earlier, later, runs.margin(id), trials::settings);
    if (comparisons.isEmpty()) {
      throw Refusal.unprocessable(
          "the two runs have no workload, scenario and variant with valid trials in common");
    }
    List<String> notes = new ArrayList<>();
    notes.add(
        "Unpaired: the runs were measured at different times, so any drift of the host counts as a difference, and a winner"
            + " can be false far more often than 1 time in 20. To be sure, make both sides variants of one plan.");
    if (!hosts(earlier).equals(hosts(later))) {
      notes.add(
          "The runs were on different hosts: %s, and %s.".formatted(hosts(earlier), hosts(later)));
    }
    if (!interleaved(earlier).equals(interleaved(later))) {
      notes.add(
          "The runs did not interleave the same scenarios. Sliced and whole trials give different absolute figures, which count here as a difference.");
    }
    if (comparisons.size() < later.size()) {
      notes.add(
          "%s of the second run's results have no counterpart in the first."
              .formatted(later.size() - comparisons.size()));
    }
    notes.addAll(EmulationNotes.onComparisons(comparisons));
    notes.addAll(Notes.onRows(comparisons));
    return new Recomparison(id, baselineRun, false, runs.margin(id), comparisons, notes);
  }

  private List<TrialSet> setsOf(UUID run) {
    requireEnded(run);
    return TrialSet.behind(results.of(run), trials.of(run));
  }

  private void requireEnded(UUID run) {
    if (!runs.get(run).status().ended()) {
      throw Refusal.conflict(
          "run " + run + " has not ended, and judging it early would make false winners likelier");
    }
  }

  private static String hosts(List<TrialSet> sets) {
    return sets.stream().map(TrialSet::host).distinct().sorted().collect(joining(", "));
  }

  private static Set<String> interleaved(List<TrialSet> sets) {
    return sets.stream()
        .filter(TrialSet::hasSlicedTrial)
        .map(set -> set.scenarioKey().title())
        .collect(toSet());
  }
}
