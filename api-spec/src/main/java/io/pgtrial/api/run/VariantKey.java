package io.pgtrial.api.run;

/** One variant in one scenario on one host. */
public record VariantKey(ScenarioKey scenario, String variant) {}
