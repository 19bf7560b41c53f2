package io.pgtrial.agent.existing;

import io.pgtrial.agent.config.TargetConfig;
import io.pgtrial.agent.testbed.RunFailure;
import io.pgtrial.api.agent.Assignment;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;
import java.util.Map;

/**
 * Keeps SQL from being repeated unasked on a database with {@code allow_writes}, where nothing
 * undoes it.
 */
public final class LastingWrites {
  private LastingWrites() {}

  /** Throws {@link RunFailure} if the assignment would repeat SQL whose effects last. */
  public static void refuseRepeats(
      Assignment assignment, Plan plan, Map<String, TargetConfig> targets) {
    for (Scenario scenario : plan.scenarios()) {
      String dataset = scenario.dataset().from();
      for (Variant variant : plan.variantsOf(scenario)) {
        TargetConfig target = variant.isTarget() ? targets.get(variant.server()) : null;
        if (dataset != null && target != null && target.writable().contains(dataset)) {
          String database =
              "the database %s of the target %s, which keeps what is written"
                  .formatted(dataset, target.name());
          refuseResuming(assignment, database);
          if (variant.during() != null && scenario.job().stop().timed()) {
            refuseRepeatedDuring(scenario, variant, database);
          }
        }
      }
    }
  }

  private static void refuseResuming(Assignment assignment, String database) {
    if (assignment.attempt() > 1) {
      throw new RunFailure(
          "an earlier attempt was cut short, and may have changed %s. Its SQL was not run again: check the database, and then submit the plan anew."
              .formatted(database));
    }
  }

  private static void refuseRepeatedDuring(Scenario scenario, Variant variant, String database) {
    String problem =
        "variant %s: its during would run in every trial on %s."
            .formatted(variant.name(), database);
    if (scenario.searchesRate()) {
      throw new RunFailure(problem + " Give a rate in place of rate: auto, which adds trials.");
    }
    if (scenario.rounds().isEmpty()) {
      throw new RunFailure(problem + " Say how often, as with rounds: 1.");
    }
  }
}
