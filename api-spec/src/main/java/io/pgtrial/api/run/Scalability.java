package io.pgtrial.api.run;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Universal Scalability Law, fitted to a sweep of clients: {@code tps = oneClientTps * n / (1 +
 * contention * (n - 1) + coherency * n * (n - 1))}.
 *
 * @param variantKey its scenario has the swept values other than the clients
 * @param rSquared the share of the variance among the trials that the curve explains
 * @param worstError the largest share by which it misses a measured count's tps
 * @param peakClients absent if the curve rises for ever
 * @param peakExtrapolated the peak is outside the measured range, so it is the model's and no
 *     measurement
 * @param emulated the emulated disk and limits, such as {@code gp3+2cpus}
 */
public record Scalability(
    @JsonUnwrapped VariantKey variantKey,
    double oneClientTps,
    double contention,
    double coherency,
    @JsonProperty("r_squared") double rSquared,
    double worstError,
    @Nullable Integer peakClients,
    @Nullable Double peakTps,
    boolean peakExtrapolated,
    List<Point> points,
    @Nullable String emulated)
    implements OfVariant {
  /**
   * A point of the curve. There is one for each measured count of clients, and one for twice the
   * highest.
   */
  public record Point(
      int clients, @Nullable Double measuredTps, double fittedTps, boolean extrapolated) {}

  public double tpsAt(double clients) {
    return oneClientTps
        * clients
        / (1 + contention * (clients - 1) + coherency * clients * (clients - 1));
  }
}
