package io.pgtrial.api.run;

/**
 * How many trials each side lost for a reason that it may have caused itself, such as failed
 * transactions or a timeout. The trials that remain can then make that side look better than it is.
 */
public record LostTrials(int baseline, int variant) {
  public static final LostTrials NONE = new LostTrials(0, 0);

  public boolean any() {
    return baseline + variant > 0;
  }
}
