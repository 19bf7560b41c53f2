package io.pgtrial.service.runview;

import io.pgtrial.api.run.Report;
import io.pgtrial.api.run.Result;
import io.pgtrial.api.run.ScenarioKey;
import io.pgtrial.plan.Variant;
import io.pgtrial.report.Section;
import io.pgtrial.service.charts.Key;
import io.pgtrial.service.results.TrialSet;
import io.pgtrial.service.results.Trials;
import io.pgtrial.service.runs.Runs;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Gathers what a run's page and its HTML report show. */
@Service
public class RunViews {
  /** A page shows the detail of only this many scenarios, and just the verdicts of the rest. */
  private static final int MOST_DETAILED = 40;

  private final Runs runs;

  private final Trials trials;

  RunViews(Runs runs, Trials trials) {
    this.runs = runs;

    this.trials = trials;
  }

  public RunView of(Report report) {
    UUID id = report.run().id();
    List<Variant> variants = report.run().imported() ? List.of() : runs.plan(id).variants();
    Map<String, Key> keys = new LinkedHashMap<>();
    Stream.concat(
            variants.stream().map(Variant::name),
            report.findings().results().stream().map(Result::variant))
        .forEach(name -> keys.putIfAbsent(name, Key.numbered(name, keys.size())));
    List<TrialSet> sets = TrialSet.behind(report.findings().results(), report.trials());
    Map<ScenarioKey, ScenarioView> scenarios = new HashMap<>();
    for (Section section : Section.of(report)) {
      List<TrialSet> own =
          scenarios.size() >= MOST_DETAILED
              ? List.of()
              : sets.stream().filter(each -> each.scenarioKey().equals(section.key())).toList();
      HeatMap heatMap = HeatMap.of(section, variants).orElse(null);
      List<Curves> curves = Curves.of(own, keys, trial -> trials.samples(trial, 0));
      scenarios.put(
          section.key(), new ScenarioView(section, own, keys, report.margin(), heatMap, curves));
    }
    return new RunView(report, keys, scenarios);
  }
}
