package io.pgtrial.service.reports;

import io.pgtrial.api.run.FidelityResult;
import io.pgtrial.api.run.Replayed;
import io.pgtrial.api.run.ScenarioKey;
import io.pgtrial.api.run.TableResult;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.VariantKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a run's replays showed. The agent finds it out once, and every trial carries it. */
record Replays(List<TableResult> tables, List<FidelityResult> fidelity) {
  static Replays among(List<Trial> trials, String baseline) {
    Map<VariantKey, Replayed> first = new LinkedHashMap<>();
    for (Trial trial : trials) {
      if (trial.evidence().work().replay() != null) {
        first.putIfAbsent(trial.variantKey(), trial.evidence().work().replay());
      }
    }
    List<TableResult> tables = new ArrayList<>();
    Map<ScenarioKey, FidelityResult> fidelity = new LinkedHashMap<>();
    first.forEach(
        (key, replay) -> {
          replay.tables().forEach(table -> tables.add(new TableResult(key, table)));
          FidelityResult result = new FidelityResult(key, replay.fidelity());
          if (key.variant().equals(baseline) || !fidelity.containsKey(result.scenarioKey())) {
            fidelity.put(result.scenarioKey(), result);
          }
        });
    return new Replays(tables, List.copyOf(fidelity.values()));
  }
}
