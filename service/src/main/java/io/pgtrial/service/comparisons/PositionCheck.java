package io.pgtrial.service.comparisons;

import static java.util.stream.Collectors.averagingDouble;

import io.pgtrial.api.run.SliceDrift;
import io.pgtrial.api.run.Slicing;
import io.pgtrial.api.run.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Checks that slicing did not change a speedup. A server is slower just after its turn begins, and
 * if the burn-in was too short for one side, the two compare differently early in a slice and late
 * in it.
 */
final class PositionCheck {
  /**
   * A drift is reported only if it exceeds both of these thresholds: one absolute, and one as a
   * share of the effect.
   */
  private static final double LEAST_DRIFT = 0.02;

  private static final double LEAST_SHARE_OF_EFFECT = 0.15;

  private PositionCheck() {}

  /** Looks for a drift. The two lists must be in the order of their pairs. */
  static Optional<SliceDrift> drift(List<Trial> baseline, List<Trial> variant, double error) {
    List<Double> early = new ArrayList<>();
    List<Double> late = new ArrayList<>();
    for (int pair = 0; pair < baseline.size(); pair++) {
      if (baseline.get(pair).evidence().turns().slicing()
              instanceof Slicing(_, _, Double baselineEarly, Double baselineLate)
          && baselineEarly != null
          && baselineLate != null
          && variant.get(pair).evidence().turns().slicing()
              instanceof Slicing(_, _, Double variantEarly, Double variantLate)
          && variantEarly != null
          && variantLate != null) {
        early.add(Math.log(variantEarly / baselineEarly));
        late.add(Math.log(variantLate / baselineLate));
      }
    }
    if (early.size() < Estimate.LEAST_FOR_A_VERDICT) {
      return Optional.empty();
    }
    Estimate drift =
        Estimate.of(
            IntStream.range(0, early.size())
                .mapToDouble(pair -> late.get(pair) - early.get(pair))
                .toArray());
    double lateEffect = late.stream().collect(averagingDouble(Double::doubleValue));
    boolean shown = drift.low(error / 2) > 0 || drift.high(error / 2) < 0;
    return shown
            && Math.abs(drift.mean())
                > Math.max(LEAST_DRIFT, LEAST_SHARE_OF_EFFECT * Math.abs(lateEffect))
        ? Optional.of(new SliceDrift(Math.exp(lateEffect - drift.mean()), Math.exp(lateEffect)))
        : Optional.empty();
  }
}
