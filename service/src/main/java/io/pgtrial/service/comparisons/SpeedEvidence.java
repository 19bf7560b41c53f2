package io.pgtrial.service.comparisons;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Capacity;
import io.pgtrial.api.run.Evidence;
import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Outcome;
import io.pgtrial.api.run.Trial;
import io.pgtrial.plan.Gate;
import io.pgtrial.plan.Job;
import io.pgtrial.report.LoadWording;
import io.pgtrial.service.results.TrialSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Holds a limit on a replay's latency to the speed that it was set for. The latency of a trial that
 * fell behind leaves out the transactions that never began, and a miss that the replay itself
 * caused says nothing of the server.
 */
record SpeedEvidence(Gate gate, TrialSet variant) {
  GateResult hold(GateResult result) {
    if (!(gate.scenario().job() instanceof Job.LoadedReplay)
        || gate.kind() != GateKind.MAX
        || !gate.metric().is(Metric.Trait.LATENCY)) {
      return result;
    }
    List<Trial> judged =
        Stream.concat(
                variant.valid().stream(),
                variant.lost().stream().filter(trial -> has(trial, Evidence.TOO_MANY_FAILURES)))
            .toList();
    List<Trial> behind = judged.stream().filter(SpeedEvidence::fellBehind).toList();
    if (behind.isEmpty() && result.outcome() == Outcome.PASSED) {
      return result;
    }
    List<Trial> missed =
        judged.stream().filter(trial -> fellBehind(trial) || isOverTheLimit(trial)).toList();
    Optional<Capacity.Limit> ownLimit = Capacity.Limit.behind(missed);
    if (ownLimit.isPresent()) {
      return result.lackingEvidence(LoadWording.limit(ownLimit.get()));
    }
    if (behind.isEmpty()) {
      return result;
    }
    String cause =
        "the server did not keep up with the speed in %s of %s trials"
            .formatted(behind.size(), judged.size());
    return 2 * behind.size() > judged.size() || result.outcome() == Outcome.FAILED
        ? result.failedBecause(cause)
        : result.lackingEvidence(cause);
  }

  /** A statement's own time includes no waiting for the driver or for order. */
  private boolean isOverTheLimit(Trial trial) {
    return gate.statement() == null && TrialSet.value(trial, gate.metric()) > gate.limit();
  }

  private static boolean fellBehind(Trial trial) {
    return has(trial, Evidence.RATE_NOT_REACHED) || has(trial, Evidence.TOO_MANY_FAILURES);
  }

  private static boolean has(Trial trial, String flag) {
    return trial.evidence().flags().contains(flag);
  }
}
