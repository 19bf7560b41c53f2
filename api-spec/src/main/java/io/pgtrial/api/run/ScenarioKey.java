package io.pgtrial.api.run;

/** One scenario on one host: the scope within which variants are compared. */
public record ScenarioKey(String host, String workload, String scenario) {
  public String title() {
    return ScenarioName.title(workload, scenario);
  }

  public String title(boolean withHost) {
    return withHost ? title() + " on " + host : title();
  }

  /** Returns the key shared by the scenarios that differ only in this swept key. */
  public ScenarioKey without(String sweptKey) {
    return new ScenarioKey(
        host, workload, ScenarioName.parse(scenario).without(sweptKey).toString());
  }
}
