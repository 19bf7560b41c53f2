package io.pgtrial.api.agent;

import java.util.List;
import java.util.Optional;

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

  public boolean finishes(String workload, String scenario) {
    return settled || finished.contains(new Finished(workload, scenario));
  }

  /** Names the only queries that a scenario must still run, unless it must run all. */
  public Optional<List<String>> queriesInDoubt(String workload, String scenario) {
    return focus.stream()
        .filter(each -> each.workload().equals(workload) && each.scenario().equals(scenario))
        .map(Focus::queries)
        .findFirst();
  }
}
