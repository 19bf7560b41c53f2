package io.pgtrial.api.agent;

import io.pgtrial.api.plan.Scenario;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of an interim analysis after a round: which scenarios, or whether the whole run, may
 * stop.
 *
 * @param settled whether every scenario on the host may
 * @param finished the scenarios that need no more rounds; absent from a service of 0.1.0
 */
public record Look(boolean settled, @Nullable List<Finished> finished) {
  /** Everything goes on, as it does before the first look. */
  public static final Look OPEN = new Look(false, List.of());

  public record Finished(String workload, String scenario) {}

  public boolean finishes(Scenario scenario) {
    return settled
        || (finished != null
            && finished.contains(new Finished(scenario.workload(), scenario.name())));
  }
}
