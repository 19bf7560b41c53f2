package io.pgtrial.service.results;

import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.TrialDatabase;
import io.pgtrial.api.run.Wait;
import java.util.HashMap;
import java.util.Map;

/** Interns the parts that a run's trials repeat, which are most of their size in the heap. */
final class TrialCompactor {
  private final Map<String, String> texts = new HashMap<>();
  private final Map<Map<String, String>, Map<String, String>> maps = new HashMap<>();

  private final Map<TrialDatabase, TrialDatabase> databases = new HashMap<>();

  Trial compact(Trial trial) {
    return new Trial(
        trial.id(),
        share(trial.workload()),
        share(trial.scenario()),
        share(trial.variant()),
        share(trial.host()),
        trial.round(),
        trial.attempt(),
        trial.clients(),
        trial.rate(),
        trial.searched(),
        trial.status(),
        trial.reason(),
        new Metrics(Map.copyOf(trial.metrics().values())),
        compact(trial.evidence()),
        trial.scripts(),
        trial.io(),
        trial.waits().stream().map(this::compact).toList(),
        trial.startedAt(),
        trial.endedAt());
  }

  private Evidence compact(Evidence evidence) {
    return new Evidence(
        evidence.serverVersion(),
        evidence.source(),
        share(evidence.build()),
        evidence.ioMethod(),
        share(evidence.settings()),
        evidence.dataset(),
        evidence.datasetBytes(),
        evidence.residentFraction(),
        evidence.rows(),
        evidence.queryPlan() == null ? null : share(evidence.queryPlan()),
        evidence.caps(),
        evidence.flags(),
        evidence.settingSources() == null ? null : share(evidence.settingSources()),
        evidence.slices(),
        evidence.slicing(),
        evidence.whyWhole() == null ? null : share(evidence.whyWhole()),
        evidence.database() == null
            ? null
            : databases.computeIfAbsent(evidence.database(), same -> same),
        evidence.skippedSettings() == null ? null : share(evidence.skippedSettings()),
        evidence.blockedBy(),
        evidence.emulated() == null ? null : share(evidence.emulated()),
        evidence.disk(),
        evidence.limits(),
        evidence.consistency());
  }

  private Wait compact(Wait wait) {
    return new Wait(
        share(wait.backendType()),
        share(wait.eventType()),
        share(wait.event()),
        wait.polls(),
        wait.waitMs());
  }

  private String share(String text) {
    return texts.computeIfAbsent(text, _ -> text);
  }

  private Map<String, String> share(Map<String, String> map) {
    return maps.computeIfAbsent(map, _ -> map);
  }
}
