package io.pgtrial.api.run;

import io.pgtrial.api.plan.Scenario;

/** One scenario on one host: the scope within which variants are compared. */
public record ScenarioKey(String host, String workload, String scenario) {
  public String title() {
    return Scenario.title(workload, scenario);
  }

  public String title(boolean withHost) {
    return withHost ? title() + " on " + host : title();
  }

  /** Returns the key shared by the scenarios that differ only in this swept key. */
  public ScenarioKey without(String sweptKey) {
    return new ScenarioKey(host, workload, Scenario.without(scenario, sweptKey));
  }
}
