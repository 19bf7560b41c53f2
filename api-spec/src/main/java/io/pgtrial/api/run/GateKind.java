package io.pgtrial.api.run;

import io.pgtrial.api.Words;

/** The key that gives a gate's limit. */
public enum GateKind {
  MAX_REGRESSION(
      Limit.SHARE,
      "at most %s worse",
      "How much lower tps, or higher a time, may be than the baseline's."),
  MAX(Limit.VALUE, "at most %s", "The most that the metric may be, in its own unit."),
  MIN(Limit.VALUE, "at least %s", "The least that the metric may be, in its own unit."),
  ANSWERS(
      Limit.NONE,
      "the same",
      "same is a gate on the answers themselves. Every other gate also fails if a statement breaks or answers differently, unless this is any.");

  /** What a kind's limit is. */
  public enum Limit {
    /** A share of the baseline's value. */
    SHARE,
    /** A value in the metric's unit, for which no baseline is needed. */
    VALUE,
    NONE
  }

  private final Limit limit;
  private final String demand;
  private final String description;

  GateKind(Limit limit, String demand, String description) {
    this.limit = limit;
    this.demand = demand;
    this.description = description;
  }

  public Limit limit() {
    return limit;
  }

  /** Says what the gate demands, given its limit in words. */
  public String demand(String limitInWords) {
    return demand.replace("%s", limitInWords);
  }

  public String description() {
    return description;
  }

  @Override
  public String toString() {
    return Words.of(this);
  }
}
