package io.pgtrial.service.history;

import io.pgtrial.api.Json;
import io.pgtrial.launch.Secrets;
import io.pgtrial.plan.Plan;
import io.pgtrial.plan.Scenario;
import io.pgtrial.plan.Variant;

/**
 * A hash of everything in a plan that shapes one variant's results in one scenario. History blames
 * a step on the plan when the fingerprints on its two sides differ, and a gate is judged only
 * against points with its own fingerprint. After the hash comes the major version that the plan
 * asks for, which matters to a gate but is a cause of its own in history.
 *
 * <p>The keys' declarations say what shapes the results, and a new key changes no fingerprint until
 * it is used. Any other change to them needs a new {@link #VERSION}: {@link HistoryWriter} then
 * takes the stored fingerprints again from their runs' plans.
 */
final class PlanFingerprint {
  /** Every fingerprint begins with this version. Those of 0.1.0 have none. */
  static final String VERSION = "4:";

  private PlanFingerprint() {}

  static String of(Plan plan, String workload, String scenarioName, String variantName) {
    Scenario scenario =
        plan.scenarios().stream()
            .filter(each -> each.workload().equals(workload) && each.name().equals(scenarioName))
            .findFirst()
            .orElseThrow();
    Variant variant = plan.variant(variantName);

    return VERSION
        + Secrets.sha256(Json.write(plan.shape(scenario, variant))).substring(0, 16)
        + " "
        + variant.server().replaceFirst("^(\\d+)\\.\\d+$", "$1");
  }

  /** Whether two fingerprints show a change. Those of different versions say nothing. */
  static boolean differ(String one, String other) {
    return one.startsWith(VERSION) == other.startsWith(VERSION) && !hash(one).equals(hash(other));
  }

  private static String hash(String fingerprint) {
    return fingerprint.split(" ", 2)[0];
  }
}
