package io.pgtrial.api.plan;

import io.pgtrial.api.Metric;
import io.pgtrial.api.Words;

/**
 * One limit on one variant in one scenario. A gate in the plan's text stands for all that it
 * covers.
 *
 * @param limit a share for {@code max_regression}; otherwise in the metric's unit
 */
public record Gate(Scenario scenario, Variant variant, Metric metric, Kind kind, double limit) {
  /** The key that gives the limit. */
  public enum Kind {
    MAX_REGRESSION,
    MAX,
    MIN;

    @Override
    public String toString() {
      return Words.of(this);
    }
  }
}
