package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.pgtrial.api.Metric;
import org.jspecify.annotations.Nullable;

/**
 * One gate, judged for one variant in one scenario on one host.
 *
 * @param baseline present for {@code max_regression}
 * @param limit like {@code estimate} and {@code bound}: for {@code max_regression} a share that is
 *     positive when the variant is worse, otherwise in the metric's unit
 * @param observations pairs for {@code max_regression}, otherwise valid trials
 * @param bound one-sided at 95%, on the side of the limit
 * @param oppositeBound on the other side, 95% over all of the run's gates; a failure rests on it
 * @param baselineValue like {@code variantValue}, for {@code max_regression}: the geometric mean
 *     over the pairs
 * @param outcome {@code error} if there was nothing valid to judge
 * @param roundsNeeded for an inconclusive gate, about how many rounds in all would settle it
 * @param lostTrials those that lack the metric too; absent for a run that 0.1.0 judged
 * @param statement as the gate names it
 * @param detail what is broken or differs, or what evidence is lacking; for a gate on every
 *     statement, the name of the worst, whose figures these are
 * @param emulated the variant's hardware, as in {@link Evidence}
 * @param coverage the share of the calls that it judged; absent for a workload without statements
 * @param lacksEvidence true if it cannot pass whatever its figures say, which more rounds would not
 *     change
 */
public record GateResult(
    String workload,
    String scenario,
    String host,
    String variant,
    @Nullable String baseline,
    Metric metric,
    GateKind kind,
    double limit,
    int observations,
    @Nullable Double estimate,
    @Nullable Double bound,
    @Nullable Double oppositeBound,
    @Nullable Double baselineValue,
    @Nullable Double variantValue,
    Outcome outcome,
    @Nullable Integer roundsNeeded,
    @Nullable LostTrials lostTrials,
    @Nullable String statement,
    @Nullable String detail,
    @Nullable String emulated,
    @Nullable Double coverage,
    @Nullable Boolean lacksEvidence)
    implements OfVariant {

  /** Creates a result from its figures alone, before the evidence on statements is weighed. */
  public GateResult(
      String workload,
      String scenario,
      String host,
      String variant,
      @Nullable String baseline,
      Metric metric,
      GateKind kind,
      double limit,
      int observations,
      @Nullable Double estimate,
      @Nullable Double bound,
      @Nullable Double oppositeBound,
      @Nullable Double baselineValue,
      @Nullable Double variantValue,
      Outcome outcome,
      @Nullable Integer roundsNeeded,
      @Nullable LostTrials lostTrials,
      @Nullable String statement,
      @Nullable String detail,
      @Nullable String emulated) {
    this(
        workload,
        scenario,
        host,
        variant,
        baseline,
        metric,
        kind,
        limit,
        observations,
        estimate,
        bound,
        oppositeBound,
        baselineValue,
        variantValue,
        outcome,
        roundsNeeded,
        lostTrials,
        statement,
        detail,
        emulated,
        null,
        null);
  }

  /** Whether trials are known to be lost, in which case the gate cannot pass. */
  public boolean lostAny() {
    return lostTrials != null && lostTrials.any();
  }

  public GateResult withCoverage(double share) {
    return with(true, outcome, detail, share, false);
  }

  /** Returns this result as a failure. Figures that did not fail the gate are dropped. */
  public GateResult failedBecause(String cause) {
    boolean failedAnyway = outcome == Outcome.FAILED;
    return with(
        failedAnyway,
        Outcome.FAILED,
        failedAnyway && detail != null ? detail + "; " + cause : cause,
        coverage,
        false);
  }

  /** Returns this result as inconclusive, and without the figures that would have misled. */
  public GateResult lackingEvidence(String cause) {
    return with(false, Outcome.INCONCLUSIVE, cause, coverage, true);
  }

  /** Whether the gate is inconclusive for more than noise, so that no plan can let it pass. */
  public boolean barsAPass() {
    return lostAny() || lacksReference() || Boolean.TRUE.equals(lacksEvidence);
  }

  /** Whether the gate judges against the earlier points of a series, in place of a baseline. */
  @JsonIgnore
  public boolean isAgainstHistory() {
    return kind == GateKind.MAX_REGRESSION && baseline == null;
  }

  /** Whether a gate against history had too few earlier points to judge anything. */
  public boolean lacksReference() {
    return isAgainstHistory()
        && outcome == Outcome.INCONCLUSIVE
        && estimate == null
        && !Boolean.TRUE.equals(lacksEvidence);
  }

  private GateResult with(
      boolean keepsFigures,
      Outcome other,
      @Nullable String otherDetail,
      @Nullable Double share,
      boolean lacks) {
    return new GateResult(
        workload,
        scenario,
        host,
        variant,
        baseline,
        metric,
        kind,
        limit,
        observations,
        keepsFigures ? estimate : null,
        keepsFigures ? bound : null,
        keepsFigures ? oppositeBound : null,
        keepsFigures ? baselineValue : null,
        keepsFigures ? variantValue : null,
        other,
        keepsFigures ? roundsNeeded : null,
        lostTrials,
        statement,
        otherDetail,
        emulated,
        share,
        lacks);
  }
}
