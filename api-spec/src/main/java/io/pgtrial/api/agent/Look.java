package io.pgtrial.api.agent;

import io.pgtrial.api.plan.Job;
import io.pgtrial.api.plan.Scenario;
import java.util.List;

/**
 * The result of an interim analysis after a round: which scenarios, or whether the whole run, may
 * stop.
 *
 * @param settled whether every scenario on the host may
 * @param finished the scenarios that need no more rounds
 * @param focus the scenarios in which only some queries do
 */
public record Look(boolean settled, List<Finished> finished, List<Focus> focus) {
  /** Everything goes on, as it does before the first look. */
  public static final Look OPEN = new Look(false, List.of(), List.of());

  public record Finished(String workload, String scenario) {}

  public record Focus(String workload, String scenario, List<String> queries) {}

  public boolean finishes(Scenario scenario) {
    return settled || finished.contains(new Finished(scenario.workload(), scenario.name()));
  }

  /** Returns the scenario with only those of its queries that are still in doubt. */
  public Scenario narrow(Scenario scenario) {
    for (Focus each : focus) {
      if (each.workload().equals(scenario.workload())
          && each.scenario().equals(scenario.name())
          && scenario.job() instanceof Job.Queries job) {
        return scenario.withJob(job.focusedOn(each.queries()));
      }
    }
    return scenario;
  }
}
