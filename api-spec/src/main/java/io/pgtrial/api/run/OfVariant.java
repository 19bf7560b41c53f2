package io.pgtrial.api.run;

import java.util.List;

/** Anything that is about one variant in one scenario on one host. */
public interface OfVariant {
  String host();

  String workload();

  String scenario();

  String variant();

  default ScenarioKey scenarioKey() {
    return new ScenarioKey(host(), workload(), scenario());
  }

  default VariantKey variantKey() {
    return new VariantKey(scenarioKey(), variant());
  }

  static boolean spanHosts(List<? extends OfVariant> rows) {
    return rows.stream().map(OfVariant::host).distinct().count() > 1;
  }
}
