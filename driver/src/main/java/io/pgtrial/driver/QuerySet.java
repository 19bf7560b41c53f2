package io.pgtrial.driver;

import io.pgtrial.api.Metric;
import io.pgtrial.api.run.ScriptFigures;
import io.pgtrial.driver.evaluation.Prng;
import io.pgtrial.driver.jdbc.Wire;
import io.pgtrial.plan.Job;
import io.pgtrial.plan.Query;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The queries of one trial, which all of its clients share. */
final class QuerySet {
  private final List<QueryRun> runs = new ArrayList<>();
  private final double[] cumulativeWeights;
  private int next;

  QuerySet(Job.Queries job, Wire quoting) throws SQLException {
    for (Query query : job.queries()) {
      runs.add(new QueryRun(query, job, quoting));
    }
    cumulativeWeights = job.queries().stream().mapToDouble(Query::weight).toArray();
    Arrays.parallelPrefix(cumulativeWeights, Double::sum);
  }

  void inspect(Wire wire) {
    runs.forEach(run -> run.inspect(wire));
  }

  /** Returns the next query to measure, in a job that is not timed. */
  QueryRun takeNext() {
    return runs.get(next++);
  }

  boolean hasNext() {
    return next < runs.size();
  }

  /** Draws a query by weight. */
  QueryRun choose(Prng random) {
    double point =
        cumulativeWeights[runs.size() - 1]
            * (double) random.upTo(Integer.MAX_VALUE - 1)
            / Integer.MAX_VALUE;
    int found = Arrays.binarySearch(cumulativeWeights, point);
    return runs.get(found < 0 ? -found - 1 : found);
  }

  boolean anyWorks() {
    return runs.stream().anyMatch(QueryRun::works);
  }

  /** Counts the lists of values that failed and were taken out of the trial. */
  int dropped() {
    return runs.stream().mapToInt(QueryRun::dropped).sum();
  }

  List<ScriptFigures> figures() {
    return runs.stream().map(QueryRun::figures).toList();
  }

  /** Sums the times of the queries that work, each multiplied by its weight. */
  double weightedMillis() {
    return runs.stream()
        .mapToDouble(
            run -> run.query.weight() * run.figures().metrics().get(Metric.ELAPSED_MS).orElse(0.0))
        .sum();
  }
}
