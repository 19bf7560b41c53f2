package io.pgtrial.plan;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.pgtrial.document.Field;
import java.util.List;
import java.util.Optional;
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

  static final String SAME = "same";

  private static final String ANY = "any";
  private static final int MAX_ACCEPTED = 1000;

  /** Whether the gate lets this statement break or answer differently. */
  public boolean admits(String statement) {
    return anyAnswer || accepted.contains(statement);
  }

  /**
   * Reads a gate's terms. An accepted name need not be in the workload, since one list can serve
   * the plans of many logs.
   */
  static GateTerms read(Field gate, double minCoverageOfPlan) {
    List<Field> accepted = gate.get("accept").oneOrMany();
    if (accepted.size() > MAX_ACCEPTED) {
      gate.get("accept").reject("a gate accepts at most " + MAX_ACCEPTED + " statements");
    }
    return new GateTerms(
        answers(gate).equals(Optional.of(ANY)),
        accepted.stream()
            .flatMap(name -> name.required().name().stream())
            .collect(toUnmodifiableSet()),
        minCoverage(gate).orElse(minCoverageOfPlan));
  }

  static Optional<String> answers(Field gate) {
    return gate.get("answers").choice(List.of(SAME, ANY));
  }

  static Optional<Double> minCoverage(Field gateOrPlan) {
    return gateOrPlan.get("min_coverage").share(0, 100);
  }
}
