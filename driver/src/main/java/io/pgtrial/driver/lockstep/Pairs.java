package io.pgtrial.driver.lockstep;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The times of one statement's executions on the baseline and on a variant, and the totals that
 * they stand for.
 *
 * <p>A single pair may have met a hiccup, so the single pairs give only their typical ratio. That
 * would hide a value that is always slow. So an execution that has been measured several times
 * counts in full, whatever its ratio.
 */
public final class Pairs {
  /** One execution's nanoseconds on the baseline, and on the variant just before or after. */
  public record Pair(double baseline, double variant, boolean variantFirst) {
    Pair(double baseline, double variant) {
      this(baseline, variant, false);
    }

    double logRatio() {
      return Math.log(variant / baseline);
    }

    /** Returns the time that the variant loses if it takes over twice as long, and otherwise 0. */
    public double clearLoss() {
      return logRatio() > OUTLYING ? variant - baseline : 0;
    }

    boolean isUnlike(Pair other) {
      return Math.abs(logRatio() - other.logRatio()) > OUTLYING;
    }

    /** Combines measurements of one execution, by their median time and their typical ratio. */
    public static Pair of(List<Pair> repeats) {
      double median =
          repeats.stream().mapToDouble(Pair::baseline).sorted().toArray()[repeats.size() / 2];
      return new Pair(
          median,
          median
              * Math.exp(
                  typicalLogRatio(repeats.stream().map(pair -> new Weighted(pair, 1)).toList())));
    }
  }

  private static final int SAMPLE = 2048;
  private static final double OUTLYING = Math.log(2);

  private record Weighted(Pair pair, double weight) {}

  private final List<Weighted> sample = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);
  private long offered;
  private double typical;

  /** These count the executions that the single pairs and the established ones stand for. */
  private double singles;

  private double established;
  private double establishedBaseline;
  private double establishedVariant;

  /** This counts the established executions themselves, whatever each stands for. */
  private int timesEstablished;

  /** Whether the pair's ratio is far from those of the pairs before it. */
  boolean isOutlying(Pair pair) {
    return Math.abs(pair.logRatio() - typical) > OUTLYING;
  }

  /** Whether several executions have been established, and the pair's ratio is like theirs. */
  boolean isLikeTheEstablished(Pair pair) {
    return timesEstablished >= Timed.ESTABLISHED
        && !pair.isUnlike(new Pair(establishedBaseline, establishedVariant));
  }

  /** The weight counts the executions that the pair stands for. */
  void addSingle(Pair pair, double weight) {
    singles += weight;
    long place = random.nextLong(++offered);
    if (sample.size() < SAMPLE) {
      sample.add(new Weighted(pair, weight));
    } else if (place < SAMPLE) {
      sample.set((int) place, new Weighted(pair, weight));
    }
    if (offered >= 4 && Long.bitCount(offered) == 1) {
      typical = typicalLogRatio(sample);
    }
  }

  void addEstablished(Pair pair, double weight) {
    timesEstablished++;
    established += weight;
    establishedBaseline += weight * pair.baseline();
    establishedVariant += weight * pair.variant();
  }

  boolean isEmpty() {
    return singles + established == 0;
  }

  /** Returns the mean time of an execution on each side. */
  Pair mean() {
    double baseline = 0;
    double variant = 0;
    if (!sample.isEmpty()) {
      double ratio = Math.exp(typicalLogRatio(sample));
      // A hiccup makes one side slower, so the other tells the execution's own time.
      List<Weighted> byTime =
          sample.stream()
              .map(
                  each ->
                      new Weighted(
                          each.pair,
                          each.weight * Math.min(each.pair.baseline, each.pair.variant / ratio)))
              .toList();
      baseline = singles * totalWeight(byTime) / totalWeight(sample);
      variant = baseline * Math.exp(typicalLogRatio(byTime));
    }
    double count = singles + established;
    return new Pair(
        (baseline + establishedBaseline) / count, (variant + establishedVariant) / count);
  }

  private static double totalWeight(List<Weighted> pairs) {
    return pairs.stream().mapToDouble(Weighted::weight).sum();
  }

  /** Going first can cost more than the variants differ, so each order counts for a half. */
  private static double typicalLogRatio(List<Weighted> pairs) {
    return pairs.stream().collect(groupingBy(each -> each.pair.variantFirst)).values().stream()
        .mapToDouble(Pairs::middleHalf)
        .average()
        .orElseThrow();
  }

  /** Returns the weighted mean of the log ratios, less the lowest and the highest quarter. */
  private static double middleHalf(List<Weighted> pairs) {
    double all = totalWeight(pairs);
    double below = 0;
    double sum = 0;
    for (Weighted each : pairs.stream().sorted(comparing(each -> each.pair.logRatio())).toList()) {
      double next = below + each.weight;
      sum +=
          each.pair.logRatio()
              * Math.max(0, Math.min(next, 0.75 * all) - Math.max(below, 0.25 * all));
      below = next;
    }
    return sum / (0.5 * all);
  }
}
