package io.pgtrial.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;

/** Two ways of doing one thing, measured in pairs whose order is random, so that drift cancels. */
record SideBySide<T>(List<T> ours, List<T> theirs) {
  private static final RandomGenerator ORDER = new SplittableRandom(1);

  /** Geometric means, and a 95% t interval for ours over theirs. */
  record Ratio(double ours, double theirs, double low, double high) {
    double value() {
      return ours / theirs;
    }

    /** A row of a Markdown table. */
    String row(String name) {
      return row(name, 2);
    }

    String row(String name, int decimals) {
      return String.format(
          Locale.ROOT,
          "| %s | %s | %s | %.Nf (%.Nf to %.Nf) |".replace("N", String.valueOf(decimals)),
          name,
          figure(ours),
          figure(theirs),
          value(),
          low,
          high);
    }

    private static String figure(double value) {
      return String.format(Locale.ROOT, value >= 100 ? "%,.0f" : "%.3g", value);
    }
  }

  /** Measures both sides in pairs, after one pair that is thrown away as a warm-up. */
  static <T> SideBySide<T> measure(int pairs, Callable<T> ours, Callable<T> theirs)
      throws Exception {
    ours.call();
    theirs.call();
    SideBySide<T> results = new SideBySide<>(new ArrayList<>(), new ArrayList<>());
    for (int pair = 0; pair < pairs; pair++) {
      if (ORDER.nextBoolean()) {
        results.ours.add(ours.call());
        results.theirs.add(theirs.call());
      } else {
        results.theirs.add(theirs.call());
        results.ours.add(ours.call());
      }
    }
    return results;
  }

  static String heading(String what, String theirs) {
    return "%n| %s | pgtrial | %s | ratio (95%% interval) |%n| --- | --- | --- | --- |"
        .formatted(what, theirs);
  }

  Ratio ratio(ToDoubleFunction<T> figure) {
    double[] top = ours.stream().mapToDouble(figure).toArray();
    double[] bottom = theirs.stream().mapToDouble(figure).toArray();
    double[] logs =
        IntStream.range(0, top.length)
            .mapToDouble(pair -> Math.log(top[pair] / bottom[pair]))
            .toArray();
    double mean = StatUtils.mean(logs);
    double halfWidth =
        new TDistribution(logs.length - 1.0).inverseCumulativeProbability(0.975)
            * Math.sqrt(StatUtils.variance(logs) / logs.length);
    return new Ratio(
        StatUtils.geometricMean(top),
        StatUtils.geometricMean(bottom),
        Math.exp(mean - halfWidth),
        Math.exp(mean + halfWidth));
  }
}
