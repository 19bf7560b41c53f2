package io.pgtrial.cli.text;

import io.pgtrial.api.Metric;
import java.math.BigDecimal;
import java.util.Locale;

/** Numbers for people, alike in every locale. */
public final class Figures {
  private Figures() {}

  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** A metric's value with its unit, to at least three significant digits. */
  static String value(Metric metric, double value) {
    int decimals = value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : value >= 0.1 ? 3 : 4;
    return String.format(
        Locale.ROOT, "%,." + decimals + "f %s", value, metric == Metric.TPS ? "tps" : "ms");
  }

  /** Two decimals, or three where two would turn the ratio into 1.00 or nearly nothing. */
  static String ratio(double ratio) {
    return String.format(
        Locale.ROOT, Math.abs(ratio - 1) < 0.005 || ratio < 0.1 ? "%.3f" : "%.2f", ratio);
  }

  static String percent(double fraction) {
    return BigDecimal.valueOf(fraction).movePointRight(2).stripTrailingZeros().toPlainString()
        + "%";
  }
}
