package io.pgtrial.plan;

import java.util.Set;

/**
 * The evidence that a gate asks of a workload's statements, apart from its own limit.
 *
 * @param anyAnswer whether the gate lets every statement break or answer differently
 * @param accepted the names of the statements that are known to break or answer differently
 * @param minCoverage the share of the calls that the gate must have judged before it can pass
 */
public record GateTerms(boolean anyAnswer, Set<String> accepted, double minCoverage) {

  public static final double DEFAULT_MIN_COVERAGE = 0.9;

  /** Whether the gate lets this statement break or answer differently. */
  public boolean admits(String statement) {
    return anyAnswer || accepted.contains(statement);
  }
}
