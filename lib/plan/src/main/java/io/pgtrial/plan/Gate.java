package io.pgtrial.plan;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.GateKind;
import io.pgtrial.api.run.GateResult;
import org.jspecify.annotations.Nullable;

/**
 * One limit on one variant in one scenario. A gate in the plan's text stands for all that it
 * covers.
 *
 * @param limit a share for {@code max_regression}; otherwise in the metric's unit
 * @param statement the query or script that it judges, or {@link #EVERY_STATEMENT}; absent for the
 *     whole workload
 * @param against absent for a gate that is judged within its run
 */
public record Gate(
    Scenario scenario,
    Variant variant,
    Metric metric,
    GateKind kind,
    double limit,
    @Nullable String statement,
    @Nullable Against against,
    GateTerms terms) {
  public static final String EVERY_STATEMENT = GateResult.Rule.EVERY_STATEMENT;

  /** Whether the gate judges this statement, by itself or as a part of its workload. */
  public boolean covers(String name) {
    return statement == null || statement.equals(EVERY_STATEMENT) || statement.equals(name);
  }

  /** States the gate for its result, beside the variant that it compares with, if any. */
  public GateResult.Rule rule(@Nullable String baseline) {
    return new GateResult.Rule(baseline, metric, kind, limit, statement);
  }
}
