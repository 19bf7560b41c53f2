package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.pgtrial.api.Metric;
import org.jspecify.annotations.Nullable;

/**
 * One gate, judged for one variant in one scenario on one host.
 *
 * @param observations pairs for {@code max_regression}, otherwise valid trials
 * @param outcome {@code error} if there was nothing valid to judge
 * @param emulated the variant's disk and limits; absent for real hardware
 */
public record GateResult(
    @JsonUnwrapped VariantKey variantKey,
    @JsonUnwrapped Rule rule,
    int observations,
    @JsonUnwrapped Estimates estimates,
    Outcome outcome,
    @JsonUnwrapped Grounds grounds,
    @Nullable String emulated)
    implements OfVariant {
  /** The detail has this text if the variant's version does not start with its conf. */
  public static final String BROKEN_CONF = "postgresql.conf is broken at ";

  /**
   * What the gate demands.
   *
   * @param baseline present if the gate compares with that variant
   * @param limit for {@code max_regression} a share that is positive when the variant is worse,
   *     otherwise in the metric's unit
   * @param statement the query or script that the gate names, or {@code *} for each
   */
  public record Rule(
      @Nullable String baseline,
      Metric metric,
      GateKind kind,
      double limit,
      @Nullable String statement) {
    public static final String EVERY_STATEMENT = "*";
  }

  /**
   * What was measured.
   *
   * @param estimate in the limit's terms
   * @param bound one-sided at 95%, on the side of the limit
   * @param oppositeBound on the other side, 95% over all of the run's gates; a failure rests on it
   * @param baselineValue like {@code variantValue}, for {@code max_regression}: the geometric mean
   *     over the pairs
   * @param roundsNeeded for an inconclusive gate, about how many rounds in all would settle it
   */
  public record Estimates(
      @Nullable Double estimate,
      @Nullable Double bound,
      @Nullable Double oppositeBound,
      @Nullable Double baselineValue,
      @Nullable Double variantValue,
      @Nullable Integer roundsNeeded) {
    public static final Estimates NONE = new Estimates(null, null, null, null, null, null);
  }

  /**
   * What the outcome rests on, apart from the figures.
   *
   * @param lostTrials those that lack the metric too; absent for a run that 0.1.0 judged
   * @param detail what is broken or differs, or what evidence is lacking; for a gate on every
   *     statement, the name of the worst, whose figures these are
   * @param coverage the share of the calls that it judged; absent for a workload without statements
   * @param lacksEvidence true if it cannot pass whatever its figures say, which more rounds would
   *     not change
   */
  public record Grounds(
      @Nullable LostTrials lostTrials,
      @Nullable String detail,
      @Nullable Double coverage,
      @Nullable Boolean lacksEvidence) {}

  public GateKind kind() {
    return rule.kind;
  }

  public @Nullable Double estimate() {
    return estimates.estimate;
  }

  public @Nullable String detail() {
    return grounds.detail;
  }

  /** Whether trials are known to be lost, in which case the gate cannot pass. */
  public boolean lostAny() {
    return grounds.lostTrials != null && grounds.lostTrials.any();
  }

  public GateResult withCoverage(double share) {
    boolean lacksEvidence = Boolean.TRUE.equals(grounds.lacksEvidence);
    return with(
        estimates, outcome, new Grounds(grounds.lostTrials, detail(), share, lacksEvidence));
  }

  /** Returns this result as a failure. Figures that did not fail the gate are dropped. */
  public GateResult failedBecause(String cause) {
    boolean failedAnyway = outcome == Outcome.FAILED;
    String detail = failedAnyway && detail() != null ? detail() + "; " + cause : cause;
    return with(
        failedAnyway ? estimates : Estimates.NONE,
        Outcome.FAILED,
        new Grounds(grounds.lostTrials, detail, grounds.coverage, false));
  }

  /** Returns this result as inconclusive, and without the figures that would have misled. */
  public GateResult lackingEvidence(String cause) {
    return with(
        Estimates.NONE,
        Outcome.INCONCLUSIVE,
        new Grounds(grounds.lostTrials, cause, grounds.coverage, true));
  }

  /** Whether the gate has passed, or is undecided, which a plan may count as a pass. */
  public boolean mayPass() {
    return outcome == Outcome.PASSED || outcome == Outcome.INCONCLUSIVE;
  }

  /** Whether the gate is inconclusive for more than noise, so that no plan can let it pass. */
  public boolean barsAPass() {
    return lostAny() || lacksReference() || Boolean.TRUE.equals(grounds.lacksEvidence);
  }

  /** Whether the gate judges against the earlier points of a series, in place of a baseline. */
  @JsonIgnore
  public boolean isAgainstHistory() {
    return kind() == GateKind.MAX_REGRESSION && rule.baseline == null;
  }

  /** Whether a gate against history had too few earlier points to judge anything. */
  public boolean lacksReference() {
    return isAgainstHistory()
        && outcome == Outcome.INCONCLUSIVE
        && estimate() == null
        && !Boolean.TRUE.equals(grounds.lacksEvidence);
  }

  private GateResult with(Estimates figures, Outcome other, Grounds why) {
    return new GateResult(variantKey, rule, observations, figures, other, why, emulated);
  }
}
