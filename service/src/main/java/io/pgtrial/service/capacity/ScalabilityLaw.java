package io.pgtrial.service.capacity;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.Scalability;
import io.pgtrial.api.run.Scalability.Point;
import io.pgtrial.api.run.Trial;
import io.pgtrial.api.run.VariantKey;
import io.pgtrial.service.results.TrialSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.QRDecomposition;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.stat.StatUtils;

/** Fits the Universal Scalability Law to trials with different numbers of clients. */
public final class ScalabilityLaw {
  private static final int LEAST_COUNTS = 3;

  /** Past this many clients, a peak is an artefact of a coherency that is all but 0. */
  private static final int FURTHEST_PEAK = 100_000;

  /** {@code clients / tps} is linear in these terms of n: 1, n - 1 and n (n - 1). */
  private record Fit(RealVector weights, double squaredError) {}

  private ScalabilityLaw() {}

  /**
   * Fits the law. Each set must have a valid trial, and a different number of clients from the
   * others.
   */
  static Optional<Scalability> fit(VariantKey key, List<TrialSet> sweep) {
    List<Trial> trials = sweep.stream().flatMap(set -> set.valid().stream()).toList();
    if (trials.stream().map(Trial::clients).distinct().count() < LEAST_COUNTS) {
      return Optional.empty();
    }
    // Neither coefficient may be negative, so the best fit has one of them, both or none.
    return Stream.of(List.of(0), List.of(0, 1), List.of(0, 2), List.of(0, 1, 2))
        .map(terms -> solve(trials, terms))
        .filter(fit -> fit.weights().getEntry(0) > 0 && fit.weights().getMinValue() >= 0)
        .min(comparing(Fit::squaredError))
        .map(fit -> describe(key, sweep, trials, fit.weights().toArray()));
  }

  /**
   * Solves by least squares on the relative error, so that small and large counts of clients weigh
   * alike.
   */
  private static Fit solve(List<Trial> trials, List<Integer> terms) {
    RealMatrix rows = MatrixUtils.createRealMatrix(trials.size(), terms.size());
    for (int row = 0; row < trials.size(); row++) {
      double clients = trials.get(row).clients();
      double[] all = {1, clients - 1, clients * (clients - 1)};
      for (int column = 0; column < terms.size(); column++) {
        rows.setEntry(row, column, all[terms.get(column)] * tps(trials.get(row)) / clients);
      }
    }
    RealVector ones = new ArrayRealVector(trials.size(), 1);
    RealVector solution = new QRDecomposition(rows).getSolver().solve(ones);
    double[] weights = new double[3];
    IntStream.range(0, terms.size())
        .forEach(column -> weights[terms.get(column)] = solution.getEntry(column));
    return new Fit(
        new ArrayRealVector(weights), Math.pow(rows.operate(solution).getDistance(ones), 2));
  }

  private static Scalability describe(
      VariantKey key, List<TrialSet> sweep, List<Trial> trials, double[] weights) {
    DoubleUnaryOperator curve =
        n -> n / (weights[0] + weights[1] * (n - 1) + weights[2] * n * (n - 1));
    List<Point> points = new ArrayList<>();
    tpsByClients(trials)
        .forEach(
            (clients, tps) ->
                points.add(new Point(clients, tps, curve.applyAsDouble(clients), false)));
    double worstError =
        points.stream()
            .mapToDouble(
                point -> Math.abs(point.fittedTps() / requireNonNull(point.measuredTps()) - 1))
            .max()
            .orElseThrow();
    int least = points.getFirst().clients();
    int most = points.getLast().clients();
    points.add(new Point(2 * most, null, curve.applyAsDouble(2.0 * most), true));

    double unexplained =
        trials.stream()
            .mapToDouble(trial -> Math.pow(tps(trial) - curve.applyAsDouble(trial.clients()), 2))
            .sum();
    double total = trials.size() * StatUtils.populationVariance(tps(trials));
    double contention = weights[1] / weights[0];
    double coherency = weights[2] / weights[0];
    double exactPeak = contention >= 1 ? 1 : Math.sqrt((1 - contention) / coherency);
    Integer peak = exactPeak <= FURTHEST_PEAK ? (int) Math.max(1, Math.round(exactPeak)) : null;

    return new Scalability(
        key,
        1 / weights[0],
        contention,
        coherency,
        total == 0 ? 1 : 1 - unexplained / total,
        worstError,
        peak,
        peak == null ? null : curve.applyAsDouble(peak),
        peak != null && (peak < least || peak > most),
        points,
        sweep.getFirst().emulated());
  }

  /** The geometric mean of the trials' tps at each number of clients, the fewest first. */
  public static Map<Integer, Double> tpsByClients(List<Trial> trials) {
    Map<Integer, Double> means = new TreeMap<>();
    trials.stream()
        .collect(groupingBy(Trial::clients))
        .forEach((clients, same) -> means.put(clients, StatUtils.geometricMean(tps(same))));
    return means;
  }

  private static double[] tps(List<Trial> trials) {
    return trials.stream().mapToDouble(ScalabilityLaw::tps).toArray();
  }

  private static double tps(Trial trial) {
    return TrialSet.value(trial, Metric.TPS);
  }
}
