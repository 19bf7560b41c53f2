package io.pgtrial.service.results;

import io.pgtrial.api.Metrics;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.Wait;
import java.util.HashMap;
import java.util.Map;

/** Interns the parts that a run's trials repeat, which are most of their size in the heap. */
final class TrialCompactor {
  private final Map<Object, Object> known = new HashMap<>();

  Trial compact(Trial trial) {
    return new Trial(
        trial.id(),
        share(trial.variantKey()),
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
        share(evidence.server()),
        share(evidence.configuration()),
        share(evidence.data()),
        share(evidence.work()),
        evidence.flags(),
        share(evidence.turns()),
        share(evidence.hardware()));
  }

  private Wait compact(Wait wait) {
    return new Wait(
        share(wait.backendType()),
        share(wait.eventType()),
        share(wait.event()),
        wait.polls(),
        wait.waitMs());
  }

  @SuppressWarnings("unchecked") // Each value is its own key.
  private <T> T share(T part) {
    return (T) known.computeIfAbsent(part, _ -> part);
  }
}
