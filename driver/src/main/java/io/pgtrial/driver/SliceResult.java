package io.pgtrial.driver;

/**
 * What one slice did. A transaction that spans the middle of the slice counts partly in each half.
 *
 * @param transactions all that ended, well or badly
 * @param earlyTransactions those of the slice's first half
 * @param earlyMillis the length of that half; 0 unless the slice had a length
 * @param last whether the execution has ended: for a timed job, with all of its duration or
 *     transactions
 */
public record SliceResult(
    long transactions, double millis, double earlyTransactions, double earlyMillis, boolean last) {
  public static final SliceResult NONE = new SliceResult(0, 0, 0, 0, false);

  public SliceResult plus(SliceResult later) {
    return new SliceResult(
        transactions + later.transactions,
        millis + later.millis,
        earlyTransactions + later.earlyTransactions,
        earlyMillis + later.earlyMillis,
        later.last);
  }

  public double earlyTps() {
    return 1000 * earlyTransactions / earlyMillis;
  }

  public double lateTps() {
    return 1000 * ((double) transactions - earlyTransactions) / (millis - earlyMillis);
  }
}
