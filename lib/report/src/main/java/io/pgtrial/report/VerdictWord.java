package io.pgtrial.report;

import io.pgtrial.api.run.Comparison;

/** The word that people read for a comparison's verdict. */
public final class VerdictWord {
  public static final String FAILS = "fails";
  public static final String NOT_COMPARED = "not compared";

  private VerdictWord() {}

  /**
   * Says "fails" or "not compared" for a comparison without any pair. JSON calls it inconclusive,
   * which would suggest that more rounds could help.
   */
  public static String of(Comparison row) {
    if (row.speedup() != null) {
      return row.verdict().toString();
    }
    boolean variantLost =
        row.losses().lostTrials() != null && row.losses().lostTrials().variant() > 0;
    return variantLost
            && (row.losses().excluded().failed() > 0 || row.losses().failedTransactions() > 0)
        ? FAILS
        : NOT_COMPARED;
  }
}
