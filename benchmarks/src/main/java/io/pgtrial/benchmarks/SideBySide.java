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
import org.hipparchus.stat.descriptive.StreamingStatistics;

/** Two ways of doing one thing, measured in pairs whose order is random, so that drift cancels. */
record SideBySide<T>(List<T> ours, List<T> theirs) {
  private static final RandomGenerator ORDER = new SplittableRandom(1);

  /** Geometric means, and a 95% t interval for ours over theirs. */
  record Ratio(double ours, double theirs, double low, double high) {
    double value() {
      return ours / theirs;
    }

    /** Prints the ratio as a row under a {@link #heading}. */
    void print(String name) {
      print(name, 2);
    }

    void print(String name, int decimals) {
      String format = "%s | %s | %s | %.Nf (%.Nf to %.Nf)".replace("N", String.valueOf(decimals));
      Table.row(format, name, figure(ours), figure(theirs), value(), low, high);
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

  /** Measures one figure on both sides, and prints its row. */
  static void print(String name, int pairs, Callable<Double> ours, Callable<Double> theirs)
      throws Exception {
    measure(pairs, ours, theirs).ratio(figure -> figure).print(name);
  }

  static void heading(String what, String theirs) {
    Table.heading(what, "pgtrial", theirs, "ratio (95% interval)");
  }

  /** Half the width of the 95% t interval of a sample's mean. */
  static double halfWidth(StreamingStatistics sample) {
    return new TDistribution(sample.getN() - 1.0).inverseCumulativeProbability(0.975)
        * Math.sqrt(sample.getVariance() / (double) sample.getN());
  }

  Ratio ratio(ToDoubleFunction<T> figure) {
    double[] top = ours.stream().mapToDouble(figure).toArray();
    double[] bottom = theirs.stream().mapToDouble(figure).toArray();
    StreamingStatistics logs = new StreamingStatistics();
    IntStream.range(0, top.length).forEach(pair -> logs.accept(Math.log(top[pair] / bottom[pair])));
    double low = Math.exp(logs.getMean() - halfWidth(logs));
    double high = Math.exp(logs.getMean() + halfWidth(logs));
    return new Ratio(StatUtils.geometricMean(top), StatUtils.geometricMean(bottom), low, high);
  }
}
