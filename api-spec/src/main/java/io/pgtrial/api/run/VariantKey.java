package io.pgtrial.api.run;

/**
 * One variant in one scenario on one host.
 *
 * @param scenario the swept values, such as {@code cache=cold,clients=10}, or {@code default}
 */
public record VariantKey(String workload, String scenario, String host, String variant) {
  public VariantKey(ScenarioKey scenario, String variant) {
    this(scenario.workload(), scenario.scenario(), scenario.host(), variant);
  }

  public ScenarioKey scenarioKey() {
    return new ScenarioKey(host, workload, scenario);
  }
}
