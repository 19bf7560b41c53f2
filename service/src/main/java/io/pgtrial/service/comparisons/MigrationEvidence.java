package io.pgtrial.service.comparisons;

import io.pgtrial.api.run.GateResult;
import io.pgtrial.api.run.Migrated;
import io.pgtrial.api.run.Trial;
import io.pgtrial.plan.Gate;
import io.pgtrial.plan.Job;
import io.pgtrial.service.results.TrialSet;

/**
 * Keeps a gate on a replay from passing a migration that did nothing. In production, where its
 * tables lack the change or have the rows, the same SQL may stall every client.
 */
record MigrationEvidence(Gate gate, TrialSet variant) {
  GateResult hold(GateResult result) {
    return result.mayPass()
            && gate.scenario().job() instanceof Job.LoadedReplay
            && variant.valid().stream().anyMatch(MigrationEvidence::changedNothing)
        ? result.lackingEvidence(
            "the migration changed nothing: it may be empty, or the dump may have it already")
        : result;
  }

  private static boolean changedNothing(Trial trial) {
    Migrated migration = trial.evidence().work().migration();
    return migration != null && migration.changedNothing();
  }
}
